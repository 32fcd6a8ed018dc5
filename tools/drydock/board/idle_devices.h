// Says why a device that the user added did nothing.
#pragma once

namespace drydock {

// For the start of boot.
void watch_for_idle_devices();

// These log a line for each node with registers that no model answers for, and for each device
// that no driver has bound.
void explain_missing_models();
void explain_idle_devices();

}  // namespace drydock
