// Hard interrupts: what the rest of the kernel needs beyond linux/interrupt.h.
#pragma once

#include <functional>

namespace drydock {

// Masks every interrupt for a system suspend, except the timer's and those that may wake the
// system. One of the latter calls `on_wake` and is handled after resume_interrupts().
void suspend_interrupts(std::function<void()> on_wake);
void resume_interrupts();

}  // namespace drydock
