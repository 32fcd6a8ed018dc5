// SPDX-License-Identifier: GPL-2.0-only
/* A channel as dmaengine sees it: a queue of copies, or of transfers to and from a FIFO. */

#include <linux/delay.h>
#include <linux/dma-mapping.h>
#include <linux/io.h>
#include <linux/slab.h>

#include "sdma.h"

#define to_sdma_transfer(descriptor) container_of(descriptor, struct sdma_transfer, tx)

static void sdma_free_all(struct sdma_channel *channel, struct list_head *list)
{
	struct sdma_transfer *transfer, *next;

	list_for_each_entry_safe(transfer, next, list, node) {
		dma_pool_free(to_sdma(channel)->pool, transfer->bds, transfer->tx.phys);
		kfree(transfer);
	}
}

static dma_cookie_t sdma_submit(struct dma_async_tx_descriptor *tx)
{
	struct sdma_channel *channel = to_sdma_channel(tx->chan);

	guard(spinlock_irqsave)(&to_sdma(channel)->lock);
	tx->chan->cookie = tx->chan->cookie == INT_MAX ? DMA_MIN_COOKIE : tx->chan->cookie + 1;
	tx->cookie = tx->chan->cookie;
	list_move_tail(&to_sdma_transfer(tx)->node, &channel->submitted);
	return tx->cookie;
}

static struct sdma_transfer *sdma_prepare(struct dma_chan *chan, enum sdma_script script,
					  size_t count)
{
	struct sdma_channel *channel = to_sdma_channel(chan);
	struct sdma_transfer *transfer;

	transfer =
		count && count <= SDMA_MOST_PIECES ? kzalloc(sizeof(*transfer), GFP_NOWAIT) : NULL;
	if (!transfer)
		return NULL;

	transfer->bds = dma_pool_alloc(to_sdma(channel)->pool, GFP_NOWAIT, &transfer->tx.phys);
	if (!transfer->bds) {
		kfree(transfer);
		return NULL;
	}
	dma_async_tx_descriptor_init(&transfer->tx, chan);
	transfer->tx.tx_submit = sdma_submit;
	transfer->script = script;
	transfer->count = count;

	guard(spinlock_irqsave)(&to_sdma(channel)->lock);
	list_add_tail(&transfer->node, &channel->prepared);
	return transfer;
}

static u8 sdma_status_for(const struct sdma_transfer *transfer, unsigned int piece)
{
	return BD_OWNED | BD_EXTENDED | (piece + 1 < transfer->count ? BD_CONTINUE : BD_INTERRUPT);
}

static struct dma_async_tx_descriptor *sdma_prepare_copy(struct dma_chan *chan, dma_addr_t to,
							 dma_addr_t from, size_t size,
							 unsigned long flags)
{
	struct sdma_transfer *transfer =
		sdma_prepare(chan, SDMA_COPY, DIV_ROUND_UP(size, SDMA_LARGEST_PIECE));
	unsigned int i;

	if (!transfer)
		return NULL;

	for (i = 0; i < transfer->count; i++) {
		size_t done = (size_t)i * SDMA_LARGEST_PIECE;

		transfer->bds[i] = (struct sdma_bd){
			.count = min_t(size_t, size - done, SDMA_LARGEST_PIECE),
			.status = sdma_status_for(transfer, i),
			.buffer = from + done,
			.second_buffer = to + done,
		};
	}
	return &transfer->tx;
}

static struct dma_async_tx_descriptor *
sdma_prepare_fifo(struct dma_chan *chan, struct scatterlist *list, unsigned int count,
		  enum dma_transfer_direction direction, unsigned long flags, void *context)
{
	const struct dma_slave_config *config = &to_sdma_channel(chan)->config;
	bool sends = direction == DMA_MEM_TO_DEV;
	unsigned int width = sends ? config->dst_addr_width : config->src_addr_width;
	bool fits = to_sdma_channel(chan)->event >= 0 && width && width <= sizeof(u32);
	struct sdma_transfer *transfer;
	struct scatterlist *sg;
	unsigned int i;

	for_each_sg(list, sg, count, i) fits &= sg_dma_len(sg) <= SDMA_LARGEST_PIECE;
	transfer = fits ? sdma_prepare(chan, sends ? SDMA_TO_FIFO : SDMA_FROM_FIFO, count) : NULL;
	if (!transfer)
		return NULL;

	transfer->fifo = sends ? config->dst_addr : config->src_addr;
	transfer->watermark = width * (sends ? config->dst_maxburst : config->src_maxburst);
	for_each_sg(list, sg, count, i)
	{
		transfer->bds[i] = (struct sdma_bd){
			.count = sg_dma_len(sg),
			.status = sdma_status_for(transfer, i),
			.command = width % sizeof(u32),
			.buffer = sg_dma_address(sg),
		};
	}
	return &transfer->tx;
}

static int sdma_configure(struct dma_chan *chan, struct dma_slave_config *config)
{
	to_sdma_channel(chan)->config = *config;
	return 0;
}

static void sdma_start_next(struct sdma_channel *channel)
{
	if (!list_empty(&channel->issued))
		sdma_start(channel, list_first_entry(&channel->issued, struct sdma_transfer, node));
}

static void sdma_issue(struct dma_chan *chan)
{
	struct sdma_channel *channel = to_sdma_channel(chan);
	bool was_idle;

	guard(spinlock_irqsave)(&to_sdma(channel)->lock);
	was_idle = list_empty(&channel->issued);
	list_splice_tail_init(&channel->submitted, &channel->issued);
	if (was_idle)
		sdma_start_next(channel);
}

/* A transfer that fails stops at that descriptor, and leaves the rest as they were. */
static void sdma_finish(struct sdma_channel *channel, struct sdma_transfer *transfer)
{
	transfer->failed = transfer->bds[transfer->count - 1].status & (BD_OWNED | BD_ERROR);
	if (transfer->failed)
		channel->failed_cookie = transfer->tx.cookie;
	channel->chan.completed_cookie = transfer->tx.cookie;
	list_move_tail(&transfer->node, &channel->finished);
	tasklet_schedule(&channel->finisher);
	sdma_stop(channel);
	sdma_start_next(channel);
}

irqreturn_t sdma_interrupt(int irq, void *data)
{
	struct sdma *sdma = data;
	unsigned long pending;
	unsigned int number;

	guard(spinlock)(&sdma->lock);
	pending = readl(sdma->regs + SDMA_INTR);
	writel(pending, sdma->regs + SDMA_INTR);
	for_each_set_bit(number, &pending, SDMA_CHANNELS) {
		struct sdma_channel *channel = &sdma->channels[number];

		if (number && !list_empty(&channel->issued))
			sdma_finish(channel,
				    list_first_entry(&channel->issued, struct sdma_transfer, node));
	}
	return IRQ_RETVAL(pending);
}

static void sdma_call_back(struct tasklet_struct *finisher)
{
	struct sdma_channel *channel = from_tasklet(channel, finisher, finisher);
	struct sdma_transfer *transfer;
	LIST_HEAD(finished);

	scoped_guard(spinlock_irqsave, &to_sdma(channel)->lock)
		list_splice_init(&channel->finished, &finished);

	list_for_each_entry(transfer, &finished, node) {
		struct dmaengine_result result = { transfer->failed ? DMA_TRANS_ABORTED :
								      DMA_TRANS_NOERROR };

		if (transfer->tx.callback_result)
			transfer->tx.callback_result(transfer->tx.callback_param, &result);
		else if (transfer->tx.callback)
			transfer->tx.callback(transfer->tx.callback_param);
	}
	sdma_free_all(channel, &finished);
}

static enum dma_status sdma_status(struct dma_chan *chan, dma_cookie_t cookie,
				   struct dma_tx_state *state)
{
	struct sdma_channel *channel = to_sdma_channel(chan);

	guard(spinlock_irqsave)(&to_sdma(channel)->lock);
	dma_set_tx_state(state, chan->completed_cookie, chan->cookie, 0);
	return cookie == channel->failed_cookie ?
		       DMA_ERROR :
		       dma_async_is_complete(cookie, chan->completed_cookie, chan->cookie);
}

static int sdma_terminate(struct dma_chan *chan)
{
	struct sdma_channel *channel = to_sdma_channel(chan);

	guard(spinlock_irqsave)(&to_sdma(channel)->lock);
	sdma_stop(channel);
	list_splice_init(&channel->prepared, &channel->dropped);
	list_splice_init(&channel->submitted, &channel->dropped);
	list_splice_init(&channel->issued, &channel->dropped);
	list_splice_init(&channel->finished, &channel->dropped);
	return 0;
}

static void sdma_synchronize(struct dma_chan *chan)
{
	struct sdma_channel *channel = to_sdma_channel(chan);
	LIST_HEAD(dropped);

	tasklet_kill(&channel->finisher);
	scoped_guard(spinlock_irqsave, &to_sdma(channel)->lock)
		list_splice_init(&channel->dropped, &dropped);
	/* A stopped channel still finishes the burst that it has begun. */
	if (!list_empty(&dropped))
		usleep_range(1000, 2000);
	sdma_free_all(channel, &dropped);
}

static void sdma_release(struct dma_chan *chan)
{
	sdma_terminate(chan);
	sdma_synchronize(chan);
	to_sdma_channel(chan)->event = -1;
}

void sdma_add_channels(struct sdma *sdma)
{
	struct dma_device *dma = &sdma->dma;
	unsigned int number;

	dma_cap_set(DMA_MEMCPY, dma->cap_mask);
	dma_cap_set(DMA_SLAVE, dma->cap_mask);
	dma_cap_set(DMA_PRIVATE, dma->cap_mask);
	dma->copy_align = DMAENGINE_ALIGN_4_BYTES;
	dma->directions = BIT(DMA_MEM_TO_DEV) | BIT(DMA_DEV_TO_MEM);
	dma->src_addr_widths = BIT(1) | BIT(2) | BIT(4);
	dma->dst_addr_widths = dma->src_addr_widths;
	dma->device_prep_dma_memcpy = sdma_prepare_copy;
	dma->device_prep_slave_sg = sdma_prepare_fifo;
	dma->device_config = sdma_configure;
	dma->device_issue_pending = sdma_issue;
	dma->device_tx_status = sdma_status;
	dma->device_terminate_all = sdma_terminate;
	dma->device_synchronize = sdma_synchronize;
	dma->device_free_chan_resources = sdma_release;

	INIT_LIST_HEAD(&dma->channels);
	for (number = 1; number < SDMA_CHANNELS; number++) {
		struct sdma_channel *channel = &sdma->channels[number];

		channel->chan.device = dma;
		channel->number = number;
		channel->event = -1;
		INIT_LIST_HEAD(&channel->prepared);
		INIT_LIST_HEAD(&channel->submitted);
		INIT_LIST_HEAD(&channel->issued);
		INIT_LIST_HEAD(&channel->finished);
		INIT_LIST_HEAD(&channel->dropped);
		tasklet_setup(&channel->finisher, sdma_call_back);
		list_add_tail(&channel->chan.device_node, &dma->channels);
	}
}
