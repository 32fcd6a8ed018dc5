/*
 * Execution context. One counter says how deeply preemption and soft interrupts are disabled, and
 * whether a soft or hard interrupt is being served. A task may sleep only while it is 0.
 */
#pragma once

#include "linux/types.h"

#define PREEMPT_OFFSET	       0x1
#define SOFTIRQ_OFFSET	       0x100
#define SOFTIRQ_DISABLE_OFFSET 0x200
#define SOFTIRQ_MASK	       0xff00
#define HARDIRQ_OFFSET	       0x10000
#define HARDIRQ_MASK	       0xf0000

API_BEGIN
int preempt_count(void);

/* Each pair nests. Enabling runs whatever became due in the meantime. */
void preempt_disable(void);
void preempt_enable(void);
void local_bh_disable(void);
void local_bh_enable(void);

/* The CPU's interrupt mask. Only the save and restore pair nests. */
void local_irq_disable(void);
void local_irq_enable(void);
unsigned long arch_local_irq_save(void);
void local_irq_restore(unsigned long flags);
bool irqs_disabled(void);
API_END

#define local_irq_save(flags) ((void)((flags) = arch_local_irq_save()))

#define in_hardirq()	     (preempt_count() & HARDIRQ_MASK)
#define in_irq()	     in_hardirq()
#define in_serving_softirq() (preempt_count() & SOFTIRQ_OFFSET)
#define in_softirq()   (preempt_count() & SOFTIRQ_MASK) /* Serving one, or they are disabled. */
#define in_interrupt() (preempt_count() & (HARDIRQ_MASK | SOFTIRQ_MASK))
#define in_task()      (!(preempt_count() & (HARDIRQ_MASK | SOFTIRQ_OFFSET)))
#define in_atomic()    (preempt_count() != 0)
#define preemptible()  (!in_atomic() && !irqs_disabled())

/* The i.MX6UL has one core. */
#define NR_CPUS		       1
#define smp_processor_id()     0
#define raw_smp_processor_id() 0
#define num_online_cpus()      1U
#define num_possible_cpus()    1U
