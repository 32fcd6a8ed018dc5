// SPDX-License-Identifier: GPL-2.0-only
/* /dev/widget: what is written to it can be read back in capitals. */

#include <linux/interrupt.h>
#include <linux/io.h>
#include <linux/miscdevice.h>
#include <linux/mod_devicetable.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

#include "widget.h"

#define REG_DATA       0x00
#define REG_STATUS     0x04
#define REG_IRQ_ENABLE 0x08

#define READY BIT(0)
#define ROOM  BIT(1)

struct widget_pipe {
	struct miscdevice misc;
	void __iomem *regs;
	wait_queue_head_t changed;
	spinlock_t lock; /* Held from reading a register to acting on it. */
};

static irqreturn_t widget_interrupt(int irq, void *data)
{
	struct widget_pipe *pipe = data;

	spin_lock(&pipe->lock);
	writel(0, pipe->regs + REG_IRQ_ENABLE);
	spin_unlock(&pipe->lock);
	wake_up_interruptible(&pipe->changed);
	return IRQ_HANDLED;
}

/* Gives the status, and asks for an interrupt when it gains a bit. Needs the lock. */
static u32 widget_status(struct widget_pipe *pipe)
{
	u32 status = readl(pipe->regs + REG_STATUS);

	writel(readl(pipe->regs + REG_IRQ_ENABLE) | (~status & (READY | ROOM)),
	       pipe->regs + REG_IRQ_ENABLE);
	return status;
}

static bool widget_try_to_move(struct widget_pipe *pipe, u32 needed, u8 *byte)
{
	bool possible;

	spin_lock_irq(&pipe->lock);
	possible = widget_status(pipe) & needed;
	if (possible && needed == READY)
		*byte = readl(pipe->regs + REG_DATA);
	else if (possible)
		writel(*byte, pipe->regs + REG_DATA);
	spin_unlock_irq(&pipe->lock);
	return possible;
}

static int widget_move(struct device *dev, u32 needed, u8 *byte, bool may_wait)
{
	struct widget_pipe *pipe = dev_get_drvdata(dev);

	if (may_wait)
		return wait_event_interruptible(pipe->changed,
						widget_try_to_move(pipe, needed, byte));
	return widget_try_to_move(pipe, needed, byte) ? 0 : -EAGAIN;
}

int widget_put_byte(struct device *dev, u8 byte, bool may_wait)
{
	return widget_move(dev, ROOM, &byte, may_wait);
}
EXPORT_SYMBOL_GPL(widget_put_byte);

int widget_get_byte(struct device *dev, bool may_wait)
{
	u8 byte = 0;

	return widget_move(dev, READY, &byte, may_wait) ?: byte;
}
EXPORT_SYMBOL_GPL(widget_get_byte);

static struct widget_pipe *widget_of(struct file *file)
{
	return container_of(file->private_data, struct widget_pipe, misc);
}

/* Reading and writing move a byte at a time, and programs come back for the rest. */
static ssize_t widget_read(struct file *file, char __user *to, size_t size, loff_t *position)
{
	int byte;

	if (!size)
		return 0;
	byte = widget_get_byte(widget_of(file)->misc.parent, !(file->f_flags & O_NONBLOCK));
	return byte < 0 ? byte : put_user(byte, to) ?: 1;
}

static ssize_t widget_write(struct file *file, const char __user *from, size_t size,
			    loff_t *position)
{
	char byte;
	int err;

	if (!size)
		return 0;
	if (get_user(byte, from))
		return -EFAULT;
	err = widget_put_byte(widget_of(file)->misc.parent, byte, !(file->f_flags & O_NONBLOCK));
	return err ?: 1;
}

static __poll_t widget_poll(struct file *file, poll_table *table)
{
	struct widget_pipe *pipe = widget_of(file);
	u32 status;

	poll_wait(file, &pipe->changed, table);
	spin_lock_irq(&pipe->lock);
	status = widget_status(pipe);
	spin_unlock_irq(&pipe->lock);
	return (status & READY ? EPOLLIN | EPOLLRDNORM : 0) |
	       (status & ROOM ? EPOLLOUT | EPOLLWRNORM : 0);
}

static const struct file_operations widget_fops = {
	.owner = THIS_MODULE,
	.open = stream_open,
	.read = widget_read,
	.write = widget_write,
	.poll = widget_poll,
};

static void widget_deregister(void *data)
{
	struct widget_pipe *pipe = data;

	misc_deregister(&pipe->misc);
	writel(0, pipe->regs + REG_IRQ_ENABLE);
}

static int widget_probe(struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct widget_pipe *pipe;
	int irq, err;

	pipe = devm_kzalloc(dev, sizeof(*pipe), GFP_KERNEL);
	if (!pipe)
		return -ENOMEM;
	spin_lock_init(&pipe->lock);
	init_waitqueue_head(&pipe->changed);
	dev_set_drvdata(dev, pipe);

	pipe->regs = devm_platform_ioremap_resource(pdev, 0);
	if (IS_ERR(pipe->regs))
		return PTR_ERR(pipe->regs);

	irq = platform_get_irq(pdev, 0);
	if (irq < 0)
		return irq;
	err = devm_request_irq(dev, irq, widget_interrupt, 0, dev_name(dev), pipe);
	if (err)
		return err;

	pipe->misc.minor = MISC_DYNAMIC_MINOR;
	pipe->misc.name = "widget";
	pipe->misc.fops = &widget_fops;
	pipe->misc.parent = dev;
	return misc_register(&pipe->misc) ?: devm_add_action_or_reset(dev, widget_deregister, pipe);
}

static const struct of_device_id widget_matches[] = { { .compatible = "acme,widget" }, {} };
MODULE_DEVICE_TABLE(of, widget_matches);

static struct platform_driver widget_driver = {
	.probe = widget_probe,
	.driver = {
		.name = "widget",
		.of_match_table = widget_matches,
		/* An open file holds the module, so only unloading is a safe way to unbind. */
		.suppress_bind_attrs = true,
	},
};
module_platform_driver(widget_driver);

MODULE_DESCRIPTION("Pipe that makes capitals");
MODULE_LICENSE("GPL");
