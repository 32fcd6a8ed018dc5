// A second CPU, for finding races. It serves interrupts, and the soft interrupts that belong to
// drivers, while the first goes on with its task. Only one of them runs at a time: they change
// places when asked to, and when one has to wait for the other.
//
// The kernel's own code is written for one CPU. So the second leaves protocols and the kernel's
// timers to the first, and finishes its work before the first sleeps or serves an interrupt itself.
#pragma once

#include <functional>

#include "kernel/core/cpu.h"

namespace drydock {

// Lets the other CPU run until it gives way. If the second has no work, it waits up to `patience`
// for some.
void change_cpu(Time patience);

// Lets the other CPU run until `done()`. False if it cannot bring that about.
[[nodiscard]] bool wait_for_other_cpu(const std::function<bool()>& done);

void finish_second_cpus_work();
inline void quiesce_second_cpu() {
  if (cpu.second_is_busy) [[unlikely]]
    finish_second_cpus_work();
}

}  // namespace drydock
