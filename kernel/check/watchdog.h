// Ends a run that would otherwise never end, with a `hang` finding.
#pragma once

#include <cstdint>

namespace drydock {

// Starts looking for tasks that have waited too long.
void init_watchdog();

// Called at each tick, on the stack of whatever is running.
void watch_running_task();
void note_cpu_rested();

// A number that changes whenever the CPU rests or a device finishes with a descriptor.
uint64_t signs_of_life();

}  // namespace drydock
