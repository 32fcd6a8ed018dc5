// The running CPU: its time, its interrupt mask and what it is running.
//
// Nothing happens behind the kernel's back. Interrupts are taken only inside spend(), which API
// functions call first of all, and when they are unmasked. A task is preempted only at a
// preemption_point(), which stands in the calls that drivers make and the kernel's own C++ does
// not. So C++ code needs a guard only where it calls the API while state that an interrupt uses is
// half changed.
#pragma once

#include "kernel/core/costs.h"
#include "linux/preempt.h"

namespace drydock {

struct task_struct;

struct Cpu {
  soc::Clock* clock = nullptr;
  task_struct* current = nullptr;
  const void* interrupt_frame = nullptr;  // Where the stack of the interrupt being served begins.
  int preempt_count = 0;
  uint32_t softirqs_pending = 0;
  bool irq_asserted = false;
  bool irqs_on = true;
  bool need_resched = false;
  // See second_cpu.h.
  bool is_second = false;
  bool second_is_busy = false;

  bool leaves_interrupts_to_second() const { return second_is_busy && !is_second; }
};

inline Cpu cpu;

void take_interrupts();
void run_softirqs();
void preempt_current();

inline Time now() { return cpu.clock->now(); }

inline void poll_interrupts() {
  if (cpu.irq_asserted) [[unlikely]] {
    if (cpu.irqs_on) take_interrupts();
  }
}

[[gnu::always_inline]] inline void spend(Time span = cost::kApiCall) {
  cpu.clock->advance(span);
  poll_interrupts();
}

inline void preemption_point() {
  if (cpu.need_resched && !cpu.preempt_count && cpu.irqs_on) [[unlikely]]
    preempt_current();
}

inline bool in_interrupt_context() { return cpu.preempt_count & (HARDIRQ_MASK | SOFTIRQ_MASK); }

inline void enable_softirqs() {
  cpu.preempt_count -= SOFTIRQ_DISABLE_OFFSET;
  if (cpu.softirqs_pending && !in_interrupt_context() && cpu.irqs_on) run_softirqs();
}

class IrqsOff {
 public:
  IrqsOff() : were_on_(cpu.irqs_on) { cpu.irqs_on = false; }
  IrqsOff(const IrqsOff&) = delete;
  IrqsOff& operator=(const IrqsOff&) = delete;
  ~IrqsOff() {
    cpu.irqs_on = were_on_;
    poll_interrupts();
  }

 private:
  bool were_on_;
};

class SoftirqsOff {
 public:
  SoftirqsOff() { cpu.preempt_count += SOFTIRQ_DISABLE_OFFSET; }
  SoftirqsOff(const SoftirqsOff&) = delete;
  SoftirqsOff& operator=(const SoftirqsOff&) = delete;
  ~SoftirqsOff() { enable_softirqs(); }
};

}  // namespace drydock
