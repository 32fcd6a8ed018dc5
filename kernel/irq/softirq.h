#pragma once

namespace drydock {

void init_softirqs();
void init_tasklets();

}  // namespace drydock
