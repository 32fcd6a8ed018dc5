// SPDX-License-Identifier: GPL-2.0-only
/*
 * A copy through dmaengine. What is written to /dev/dma_copy goes into one buffer, a DMA controller
 * copies it to another, and reading gives that one:
 *
 *   drydock run -m drivers/examples/dma_copy -c 'echo hello > /dev/dma_copy; cat /dev/dma_copy'
 */

#include <linux/completion.h>
#include <linux/dma-mapping.h>
#include <linux/dmaengine.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#define CAPACITY PAGE_SIZE

static struct dma_chan *channel;
static DEFINE_MUTEX(lock); /* Over the channel and what follows. */
static char *source,
	*copy; /* From kmalloc(), since a device can reach neither a stack nor a module. */
static size_t copied;

static void dma_copy_done(void *done)
{
	complete(done);
}

/* Both buffers are the controller's throughout. */
static int dma_copy_transfer(dma_addr_t to, dma_addr_t from, size_t size)
{
	struct dma_async_tx_descriptor *tx;
	DECLARE_COMPLETION_ONSTACK(done);
	dma_cookie_t cookie;

	tx = dmaengine_prep_dma_memcpy(channel, to, from, size, DMA_PREP_INTERRUPT | DMA_CTRL_ACK);
	if (!tx)
		return -ENOMEM;

	tx->callback = dma_copy_done;
	tx->callback_param = &done;
	cookie = dmaengine_submit(tx);
	dma_async_issue_pending(channel);
	if (wait_for_completion_timeout(&done, HZ) &&
	    dmaengine_tx_status(channel, cookie, NULL) == DMA_COMPLETE)
		return 0;

	/* Until this returns, the controller may use the buffers and the callback may use @done. */
	dmaengine_terminate_sync(channel);
	return -EIO;
}

static int dma_copy_run(size_t size)
{
	struct device *controller = dmaengine_get_dma_device(channel);
	dma_addr_t from, to;
	int err;

	/* Mapping hands a buffer to the controller, and unmapping hands it back. */
	from = dma_map_single(controller, source, size, DMA_TO_DEVICE);
	if (dma_mapping_error(controller, from))
		return -ENOMEM;

	to = dma_map_single(controller, copy, size, DMA_FROM_DEVICE);
	err = dma_mapping_error(controller, to);
	if (!err) {
		err = dma_copy_transfer(to, from, size);
		dma_unmap_single(controller, to, size, DMA_FROM_DEVICE);
	}
	dma_unmap_single(controller, from, size, DMA_TO_DEVICE);
	return err;
}

static ssize_t dma_copy_write(struct file *file, const char __user *from, size_t size, loff_t *pos)
{
	int err;

	size = min_t(size_t, size, CAPACITY);
	guard(mutex)(&lock);
	if (copy_from_user(source, from, size))
		return -EFAULT;

	err = size ? dma_copy_run(ALIGN(size, BIT(channel->device->copy_align))) : 0;
	copied = err ? 0 : size;
	return err ?: size;
}

static ssize_t dma_copy_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	guard(mutex)(&lock);
	return simple_read_from_buffer(to, size, pos, copy, copied);
}

static const struct file_operations dma_copy_ops = {
	.owner = THIS_MODULE,
	.read = dma_copy_read,
	.write = dma_copy_write,
};

static struct miscdevice dma_copy_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "dma_copy",
	.fops = &dma_copy_ops,
};

static void dma_copy_release(void)
{
	kfree(copy);
	kfree(source);
	dma_release_channel(channel);
}

static int __init dma_copy_init(void)
{
	dma_cap_mask_t wanted;
	int err;

	dma_cap_zero(wanted);
	dma_cap_set(DMA_MEMCPY, wanted);
	channel = dma_request_chan_by_mask(&wanted);
	if (IS_ERR(channel))
		return -ENODEV;

	source = kzalloc(CAPACITY, GFP_KERNEL);
	copy = kmalloc(CAPACITY, GFP_KERNEL);
	err = source && copy ? misc_register(&dma_copy_device) : -ENOMEM;
	if (err)
		dma_copy_release();
	return err;
}
module_init(dma_copy_init);

static void __exit dma_copy_exit(void)
{
	misc_deregister(&dma_copy_device);
	dma_copy_release();
}
module_exit(dma_copy_exit);

MODULE_DESCRIPTION("An example of dmaengine");
MODULE_LICENSE("GPL");
