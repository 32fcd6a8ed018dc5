/* Interrupt handlers, soft interrupts and tasklets. */
#pragma once

#include "linux/hrtimer.h"
#include "linux/mutex.h"
#include "linux/spinlock.h"
#include "linux/workqueue.h"

#define IRQF_TRIGGER_NONE    0x0
#define IRQF_TRIGGER_RISING  0x1
#define IRQF_TRIGGER_FALLING 0x2
#define IRQF_TRIGGER_HIGH    0x4
#define IRQF_TRIGGER_LOW     0x8
#define IRQF_TRIGGER_MASK    0xf
#define IRQF_SHARED	     0x80
#define IRQF_IRQPOLL	     0x1000
#define IRQF_ONESHOT	     0x2000 /* The line stays masked until the thread function returns. */
#define IRQF_NO_SUSPEND	     0x4000
#define IRQF_NO_THREAD	     0x10000
#define IRQF_EARLY_RESUME    0x20000
#define IRQF_COND_SUSPEND    0x40000
#define IRQF_NO_AUTOEN	     0x80000 /* It starts disabled. */

#define IRQ_NOTCONNECTED (1U << 31)

API_BEGIN
struct device;

typedef enum irqreturn { IRQ_NONE, IRQ_HANDLED, IRQ_WAKE_THREAD } irqreturn_t;
#define IRQ_RETVAL(handled) ((handled) ? IRQ_HANDLED : IRQ_NONE)

typedef irqreturn_t (*irq_handler_t)(int irq, void *dev_id);

/*
 * @handler runs with interrupts off and may be called before this returns. When it returns
 * IRQ_WAKE_THREAD, or is NULL, @thread_fn runs in a task. @dev_id must be unique on a shared line.
 * Sleeps. Returns 0, -EINVAL, -EBUSY or -ENOMEM.
 */
int request_threaded_irq(unsigned int irq, irq_handler_t handler, irq_handler_t thread_fn,
			 unsigned long flags, const char *name, void *dev_id);
int devm_request_threaded_irq(struct device *dev, unsigned int irq, irq_handler_t handler,
			      irq_handler_t thread_fn, unsigned long flags, const char *name,
			      void *dev_id);

static inline int request_irq(unsigned int irq, irq_handler_t handler, unsigned long flags,
			      const char *name, void *dev_id)
{
	return request_threaded_irq(irq, handler, NULL, flags, name, dev_id);
}

static inline int devm_request_irq(struct device *dev, unsigned int irq, irq_handler_t handler,
				   unsigned long flags, const char *name, void *dev_id)
{
	return devm_request_threaded_irq(dev, irq, handler, NULL, flags, name, dev_id);
}

/* Has @handler run in whichever context the line offers, and says which; or gives an error. */
enum { IRQC_IS_HARDIRQ, IRQC_IS_NESTED };
int request_any_context_irq(unsigned int irq, irq_handler_t handler, unsigned long flags,
			    const char *name, void *dev_id);
int devm_request_any_context_irq(struct device *dev, unsigned int irq, irq_handler_t handler,
				 unsigned long flags, const char *name, void *dev_id);

/* Sleeps until the handler has finished, and returns its name. */
const void *free_irq(unsigned int irq, void *dev_id);
void devm_free_irq(struct device *dev, unsigned int irq, void *dev_id);

/* Disabling nests. disable_irq() also does synchronize_irq(), which sleeps for running handlers. */
void disable_irq_nosync(unsigned int irq);
void disable_irq(unsigned int irq);
void enable_irq(unsigned int irq);
void synchronize_irq(unsigned int irq);

/* Lets the interrupt end a system suspend. It nests. */
int irq_set_irq_wake(unsigned int irq, unsigned int on);
static inline int enable_irq_wake(unsigned int irq) { return irq_set_irq_wake(irq, 1); }
static inline int disable_irq_wake(unsigned int irq) { return irq_set_irq_wake(irq, 0); }

/* Soft interrupts, in the order in which they run. */
enum {
	HI_SOFTIRQ,
	TIMER_SOFTIRQ,
	NET_TX_SOFTIRQ,
	NET_RX_SOFTIRQ,
	TASKLET_SOFTIRQ = 6,
	NR_SOFTIRQS = 10
};

void open_softirq(int nr, void (*action)(void));
void raise_softirq(unsigned int nr);

/* A function that runs soon, in a soft interrupt. */
struct tasklet_struct {
	struct tasklet_struct *next;
	unsigned long state;
	atomic_t count; /* Disabled unless 0. */
	bool use_callback;
	union {
		void (*func)(unsigned long data);
		void (*callback)(struct tasklet_struct *tasklet);
	};
	unsigned long data;
};

enum { TASKLET_STATE_SCHED, TASKLET_STATE_RUN };

#define DECLARE_TASKLET(name, function) \
	struct tasklet_struct name = { .use_callback = true, .callback = (function) }
#define from_tasklet from_timer

void tasklet_setup(struct tasklet_struct *tasklet, void (*callback)(struct tasklet_struct *));
void tasklet_init(struct tasklet_struct *tasklet, void (*func)(unsigned long), unsigned long data);

/* However often it is scheduled before it runs, it runs once. Any context. */
void tasklet_schedule(struct tasklet_struct *tasklet);
void tasklet_hi_schedule(struct tasklet_struct *tasklet);

/* A disabled tasklet stays scheduled and runs when it is enabled. */
void tasklet_disable(struct tasklet_struct *tasklet);
void tasklet_enable(struct tasklet_struct *tasklet);

/* Sleeps until it is neither scheduled nor running. */
void tasklet_kill(struct tasklet_struct *tasklet);
API_END
