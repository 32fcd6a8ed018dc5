// Hard interrupts: what the rest of the kernel needs beyond linux/interrupt.h.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace drydock {

struct of_phandle_args;

// The number of the interrupt that a device-tree specifier names, or a negative errno.
int map_interrupt(const of_phandle_args& specifier);

struct InterruptUse {
  unsigned irq;
  uint64_t count;
  unsigned type;      // IRQ_TYPE_...
  std::string names;  // Of its handlers, with ", " between.
};

// The lines that have a handler.
std::vector<InterruptUse> interrupts_in_use();

// Runs a line's handlers now, as if a device that shares it had interrupted, unless it is masked.
void take_spurious_interrupt(unsigned irq);

// Masks every interrupt for a system suspend, except the timer's and those that may wake the
// system. One of the latter calls `on_wake` and is handled after resume_interrupts().
void suspend_interrupts(std::function<void()> on_wake);
void resume_interrupts();

}  // namespace drydock
