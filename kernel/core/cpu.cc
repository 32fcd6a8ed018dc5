#include "kernel/core/cpu.h"

#include "asm/barrier.h"
#include "drydock/loops.h"
#include "kernel/mm/events.h"

namespace drydock {
namespace {

constexpr int kTurnsInBatch = 100;

}  // namespace

int __loop_turns_left = kTurnsInBatch;

void __loop_turns_used() {
  __loop_turns_left = kTurnsInBatch;
  spend(kTurnsInBatch * cost::kLoopTurn);
  preemption_point();
}

void cpu_relax() {
  spend(cost::kRelax);
  preemption_point();
}

// Devices already see coherent memory in program order, so only a checker misses a barrier.
void wmb() {
  notify(event::StoresOrdered{});
  spend();
}

void mb() { wmb(); }
void dma_wmb() { wmb(); }
void rmb() { spend(); }
void dma_rmb() { spend(); }

int preempt_count() { return cpu.preempt_count; }

void preempt_disable() { cpu.preempt_count += PREEMPT_OFFSET; }

void preempt_enable() {
  cpu.preempt_count -= PREEMPT_OFFSET;
  preemption_point();
}

void local_bh_disable() { cpu.preempt_count += SOFTIRQ_DISABLE_OFFSET; }

void local_bh_enable() {
  enable_softirqs();
  preemption_point();
}

void local_irq_disable() { cpu.irqs_on = false; }

void local_irq_enable() { local_irq_restore(1); }

unsigned long arch_local_irq_save() {
  const bool were_on = cpu.irqs_on;
  cpu.irqs_on = false;
  return were_on;
}

void local_irq_restore(unsigned long flags) {
  cpu.irqs_on = flags;
  poll_interrupts();
}

bool irqs_disabled() { return !cpu.irqs_on; }

}  // namespace drydock
