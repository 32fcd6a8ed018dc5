// SPDX-License-Identifier: GPL-2.0-only
#include <linux/kthread.h>
#include <linux/of.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "bugs.h"

CASE(length_after_free)
{
	struct sk_buff *skb = alloc_skb(64, GFP_KERNEL);

	if (fixed)
		sink = skb->len;
	kfree_skb(skb);
	if (!fixed)
		sink = skb->len; /* length_after_free: use-after-free */
}

CASE(free_then_reallocate)
{
	long *old = kmalloc(32, GFP_KERNEL), *new;

	kfree(old);
	new = kmalloc(32, GFP_KERNEL);
	*(fixed ? new : old) = 1; /* free_then_reallocate: use-after-free */
	kfree(new);
}

CASE(page_after_free)
{
	char *page = (char *)__get_free_page(GFP_KERNEL);

	if (!fixed)
		free_page((unsigned long)page);
	memset(page, 0, 16); /* page_after_free: use-after-free */
	if (fixed)
		free_page((unsigned long)page);
}

CASE(one_past_the_ring)
{
	int *ring = kcalloc(16, sizeof(*ring), GFP_KERNEL);

	ring[16 - fixed] = 1; /* one_past_the_ring: out-of-bounds */
	kfree(ring);
}

CASE(no_room_for_the_terminator)
{
	char *name = kmalloc(strlen(which) + fixed, GFP_KERNEL);

	strcpy(name, which); /* no_room_for_the_terminator: out-of-bounds */
	kfree(name);
}

CASE(stack_buffer)
{
	u8 address[6];

	memcpy(address, which, fixed ? 6 : 8); /* stack_buffer: out-of-bounds */
	sink = address[0];
}

static int speeds[3] = { 10, 100, 1000 };

CASE(global_table)
{
	sink = 3 - fixed;
	sink = READ_ONCE(speeds[sink]); /* global_table: out-of-bounds */
}

CASE(double_free)
{
	void *first = kmalloc(8, GFP_KERNEL), *second = kmalloc(8, GFP_KERNEL);

	kfree(first);
	kfree(second);
	kfree(fixed ? NULL : first); /* double_free: bad-free */
}

CASE(free_of_managed)
{
	void *memory = devm_kzalloc(dev, 8, GFP_KERNEL);

	if (!fixed)
		kfree(memory); /* free_of_managed: bad-free */
}

CASE(packet_freed_twice)
{
	struct sk_buff *skb = alloc_skb(64, GFP_KERNEL);

	dev_kfree_skb(skb);
	if (!fixed)
		dev_kfree_skb(skb); /* packet_freed_twice: bad-free */
}

CASE(unchecked_allocation)
{
	long *huge = kmalloc(64 << 20, GFP_KERNEL);

	if (huge || !fixed)
		huge[1] = 0; /* unchecked_allocation: bad-pointer */
}

CASE(error_pointer)
{
	struct clk *clk = devm_clk_get(dev, "missing");

	if (fixed ? !IS_ERR(clk) : !!clk)
		sink = *(long *)clk; /* error_pointer: bad-pointer */
}

CASE(plain_register_access)
{
	start_clocks();
	sink = fixed ? readl(regs + ENET_EIR) : *(u32 *)(regs + ENET_EIR); /* plain_register_access: bad-pointer */
}

static void (*volatile optional_hook)(void);

CASE(missing_callback)
{
	if (optional_hook || !fixed)
		optional_hook(); /* missing_callback: bad-pointer */
}

CASE(memory_on_error_path)
{
	void *table = kzalloc(100, GFP_KERNEL); /* memory_on_error_path: leak */

	probe_error = -ENODEV;
	if (fixed)
		kfree(table);
}

static void *kept;
static void free_kept(void) { kfree(kept); }

CASE(memory_at_unload)
{
	kept = kstrdup("name", GFP_KERNEL); /* memory_at_unload: leak */
	undo = fixed ? free_kept : NULL;
}

CASE(clock_on_error_path)
{
	struct clk *clk = devm_clk_get(dev, "ipg");

	clk_prepare_enable(clk); /* clock_on_error_path: leak */
	probe_error = -ENODEV;
	if (fixed)
		clk_disable_unprepare(clk);
}

static irqreturn_t ignore(int number, void *data) { return IRQ_NONE; }
static void free_the_irq(void) { free_irq(irq, NULL); }

CASE(interrupt_at_unbind)
{
	probe_error = request_irq(irq, ignore, 0, "bugs", NULL); /* interrupt_at_unbind: leak */
	undo = fixed ? free_the_irq : NULL;
}

CASE(registers_left_mapped)
{
	void __iomem *base = ioremap(0x020e0000, SZ_4K); /* registers_left_mapped: leak */

	if (fixed)
		iounmap(base);
}

static void tick(struct timer_list *timer) {}

CASE(timer_in_freed_memory)
{
	struct timer_list *timer = kmalloc(sizeof(*timer), GFP_KERNEL);

	timer_setup(timer, tick, 0);
	mod_timer(timer, jiffies + HZ);
	if (fixed)
		del_timer_sync(timer);
	kfree(timer); /* timer_in_freed_memory: still-pending */
}

static void poll_link(struct work_struct *work) {}
static DECLARE_DELAYED_WORK(link_work, poll_link);
static void stop_polling(void) { cancel_delayed_work_sync(&link_work); }

CASE(work_at_unload)
{
	schedule_delayed_work(&link_work, HZ); /* work_at_unload: still-pending */
	undo = fixed ? stop_polling : NULL;
}

static struct task_struct *thread;
static void stop_thread(void) { kthread_stop(thread); }

static int serve(void *data)
{
	while (!kthread_should_stop())
		msleep(10);
	return 0;
}

CASE(thread_at_unload)
{
	thread = kthread_run(serve, NULL, "bugs"); /* thread_at_unload: still-pending */
	undo = fixed ? stop_thread : NULL;
}

CASE(state_freed_before_interrupt)
{
	void *state = kmalloc(8, GFP_KERNEL);

	probe_error = request_irq(irq, ignore, 0, "bugs", state);
	if (!fixed)
		kfree(state); /* state_freed_before_interrupt: still-pending */
	free_irq(irq, state);
	if (fixed)
		kfree(state);
}

CASE(failed_assertion)
{
	WARN_ON(!fixed); /* failed_assertion: kernel-warning */
}

CASE(reference_from_zero)
{
	refcount_t users = REFCOUNT_INIT(fixed);

	refcount_inc(&users); /* reference_from_zero: kernel-warning */
}

CASE(rate_of_zero)
{
	sink = fixed;
	sink = 1000 / sink; /* rate_of_zero: kernel-warning */
}

CASE(past_the_table)
{
	char *table = vmalloc(2 * PAGE_SIZE);

	table[2 * PAGE_SIZE - fixed] = 1; /* past_the_table: out-of-bounds */
	vfree(table);
}

CASE(large_buffer_for_dma)
{
	void *buffer = fixed ? kmalloc(SZ_16K, GFP_KERNEL) : kvmalloc(SZ_16K, GFP_KERNEL);
	dma_addr_t dma;

	dma = dma_map_single(dev, buffer, 64, DMA_TO_DEVICE); /* large_buffer_for_dma: dma-api */
	if (!dma_mapping_error(dev, dma))
		dma_unmap_single(dev, dma, 64, DMA_TO_DEVICE);
	kvfree(buffer);
}

CASE(wrong_kind_of_free)
{
	void *table = vzalloc(100);

	if (!fixed)
		kfree(table); /* wrong_kind_of_free: bad-free */
	vfree(table);
}

CASE(table_left_behind)
{
	void *table = vmalloc(100); /* table_left_behind: leak */

	if (fixed)
		vfree(table);
}

CASE(node_left_behind)
{
	struct device_node *phy;

	phy = of_parse_phandle(dev->of_node, "phy-handle", 0); /* node_left_behind: leak */
	if (fixed)
		of_node_put(phy);
}

CASE(leaves_the_loop_early)
{
	struct device_node *child;

	for_each_child_of_node(dev->of_node, child) { /* leaves_the_loop_early: leak */
		if (!fixed)
			break;
	}
}
