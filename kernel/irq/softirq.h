#pragma once

namespace drydock {

void init_softirqs();
// Leaves any that are pending to ksoftirqd.
void defer_softirqs();
void init_tasklets();

}  // namespace drydock
