// SPDX-License-Identifier: GPL-2.0-only
#include <linux/completion.h>
#include <linux/rtnetlink.h>

#include "bugs.h"

static DEFINE_SPINLOCK(lock);
static DEFINE_SPINLOCK(other_lock);
static DEFINE_MUTEX(mutex);

/* Runs @function from a timer, and so in a soft interrupt. */
static void in_timer(void (*function)(struct timer_list *))
{
	static struct timer_list timer;

	timer_setup(&timer, function, 0);
	mod_timer(&timer, jiffies + 1);
	msleep(20);
}

CASE(allocation_under_spinlock)
{
	spin_lock(&lock);
	kfree(kmalloc(8, fixed ? GFP_ATOMIC : GFP_KERNEL)); /* allocation_under_spinlock: sleep-in-atomic */
	spin_unlock(&lock);
}

static void take_mutex(struct timer_list *timer)
{
	mutex_lock(&mutex); /* mutex_in_timer: sleep-in-atomic */
	mutex_unlock(&mutex);
}

CASE(mutex_in_timer)
{
	fixed ? take_mutex(NULL) : in_timer(take_mutex);
}

CASE(two_spinlocks)
{
	spin_lock(&lock);
	spin_lock(&other_lock);
	spin_unlock(&other_lock);
	spin_unlock(&lock);

	spin_lock(fixed ? &lock : &other_lock);
	spin_lock(fixed ? &other_lock : &lock); /* two_spinlocks: lock-order */
	spin_unlock(&lock);
	spin_unlock(&other_lock);
}

CASE(own_mutex_and_rtnl)
{
	struct mutex *own = devm_kmalloc(dev, sizeof(*own), GFP_KERNEL);

	mutex_init(own);
	rtnl_lock();
	mutex_lock(own);
	mutex_unlock(own);
	rtnl_unlock();

	mutex_lock(own);
	if (fixed)
		mutex_unlock(own);
	rtnl_lock(); /* own_mutex_and_rtnl: lock-order */
	rtnl_unlock();
	if (!fixed)
		mutex_unlock(own);
}

static void take_lock(struct timer_list *timer)
{
	spin_lock(&lock);
	spin_unlock(&lock);
}

CASE(shared_with_timer)
{
	in_timer(take_lock);
	fixed ? spin_lock_bh(&lock) : spin_lock(&lock); /* shared_with_timer: lock-irq-unsafe */
	fixed ? spin_unlock_bh(&lock) : spin_unlock(&lock);
}

/* An MDIO transfer is the quickest way to an interrupt. */
static void interrupt_once(irq_handler_t handler)
{
	start_clocks();
	probe_error = devm_request_irq(dev, irq, handler, 0, "bugs", NULL);
	writel(ENET_EVENT_MII, regs + ENET_EIMR);
	writel(26, regs + ENET_MSCR);
	writel(ENET_MMFR_READ, regs + ENET_MMFR);
	msleep(1);
}

static irqreturn_t locking_handler(int number, void *data)
{
	take_lock(NULL);
	writel(ENET_EVENT_MII, regs + ENET_EIR);
	return IRQ_HANDLED;
}

CASE(shared_with_handler)
{
	fixed ? spin_lock_irq(&lock) : spin_lock_bh(&lock); /* shared_with_handler: lock-irq-unsafe */
	fixed ? spin_unlock_irq(&lock) : spin_unlock_bh(&lock);
	interrupt_once(locking_handler);
}

CASE(unlock_twice)
{
	mutex_lock(&mutex);
	mutex_unlock(&mutex);
	if (!fixed)
		mutex_unlock(&mutex); /* unlock_twice: lock-misuse */
}

CASE(never_initialised)
{
	spinlock_t *own = devm_kzalloc(dev, sizeof(*own), GFP_KERNEL);

	if (fixed)
		spin_lock_init(own);
	spin_lock(own); /* never_initialised: lock-misuse */
	spin_unlock(own);
}

static void return_early(struct work_struct *work)
{
	mutex_lock(&mutex); /* held_on_return: lock-misuse */
	if (fixed)
		mutex_unlock(&mutex);
}

CASE(held_on_return)
{
	static DECLARE_WORK(work, return_early);

	schedule_work(&work);
	flush_work(&work);
}

CASE(completion_never_comes)
{
	static DECLARE_COMPLETION(done);

	fixed ? (void)wait_for_completion_timeout(&done, HZ) : wait_for_completion(&done); /* completion_never_comes: hang */
}

CASE(poll_without_timeout)
{
	int tries = 10;

	start_clocks();
	while (!readl(regs + ENET_EIR) && (!fixed || tries--)) udelay(1000); /* poll_without_timeout: hang */
}

static irqreturn_t wrong_event(int number, void *data) /* wrong_event_cleared: irq-storm */
{
	writel(fixed ? ENET_EVENT_MII : ENET_EVENT_RXF, regs + ENET_EIR);
	return IRQ_HANDLED;
}

CASE(wrong_event_cleared)
{
	interrupt_once(wrong_event);
}

static irqreturn_t read_only(int number, void *data) /* event_only_read: irq-storm */
{
	u32 events = readl(regs + ENET_EIR);

	if (fixed)
		writel(events, regs + ENET_EIR);
	return IRQ_HANDLED;
}

CASE(event_only_read)
{
	interrupt_once(read_only);
}
