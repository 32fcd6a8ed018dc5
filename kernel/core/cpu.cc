#include "kernel/core/cpu.h"

#include "asm/barrier.h"
#include "drydock/loops.h"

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

// Devices already see coherent memory in program order, so a barrier only takes its time.
void mb() { spend(); }
void rmb() { spend(); }
void wmb() { spend(); }
void dma_rmb() { spend(); }
void dma_wmb() { spend(); }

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
