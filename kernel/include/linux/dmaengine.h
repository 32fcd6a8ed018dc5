/*
 * DMA controllers that move data for other drivers. A user requests a channel, maps its buffers for
 * dmaengine_get_dma_device(), prepares and submits descriptors, and issues them. A descriptor's
 * callback runs in a tasklet, after which the descriptor is the controller's to free.
 */
#pragma once

#include "linux/bitmap.h"
#include "linux/device.h"
#include "linux/kref.h"
#include "linux/scatterlist.h"

#define DMA_MIN_COOKIE	    1
#define DMA_HAS_PQ_CONTINUE BIT(15)

API_BEGIN
struct dma_async_tx_descriptor;
struct dma_chan;
struct dma_device;
struct seq_file;

/* Names one submitted descriptor of a channel. A negative one is an error. */
typedef s32 dma_cookie_t;

enum dma_status { DMA_COMPLETE, DMA_IN_PROGRESS, DMA_PAUSED, DMA_ERROR, DMA_OUT_OF_ORDER };
enum dma_transfer_direction {
	DMA_MEM_TO_MEM,
	DMA_MEM_TO_DEV,
	DMA_DEV_TO_MEM,
	DMA_DEV_TO_DEV,
	DMA_TRANS_NONE
};
enum dma_transaction_type {
	DMA_MEMCPY,
	DMA_XOR,
	DMA_PQ,
	DMA_XOR_VAL,
	DMA_PQ_VAL,
	DMA_MEMSET,
	DMA_MEMSET_SG,
	DMA_INTERRUPT,
	DMA_PRIVATE,
	DMA_ASYNC_TX,
	DMA_SLAVE,
	DMA_CYCLIC,
	DMA_INTERLEAVE,
	DMA_COMPLETION_NO_ORDER,
	DMA_REPEAT,
	DMA_LOAD_EOT,
	DMA_TX_TYPE_END
};

typedef struct {
	DECLARE_BITMAP(bits, DMA_TX_TYPE_END);
} dma_cap_mask_t;

enum dma_ctrl_flags {
	DMA_PREP_INTERRUPT = BIT(0),
	DMA_CTRL_ACK = BIT(1),
	DMA_PREP_PQ_DISABLE_P = BIT(2),
	DMA_PREP_PQ_DISABLE_Q = BIT(3),
	DMA_PREP_CONTINUE = BIT(4),
	DMA_PREP_FENCE = BIT(5),
	DMA_CTRL_REUSE = BIT(6),
	DMA_PREP_CMD = BIT(7),
	DMA_PREP_REPEAT = BIT(8),
	DMA_PREP_LOAD_EOT = BIT(9),
};

enum dma_slave_buswidth {
	DMA_SLAVE_BUSWIDTH_UNDEFINED,
	DMA_SLAVE_BUSWIDTH_1_BYTE,
	DMA_SLAVE_BUSWIDTH_2_BYTES,
	DMA_SLAVE_BUSWIDTH_3_BYTES,
	DMA_SLAVE_BUSWIDTH_4_BYTES,
	DMA_SLAVE_BUSWIDTH_8_BYTES = 8,
	DMA_SLAVE_BUSWIDTH_16_BYTES = 16,
	DMA_SLAVE_BUSWIDTH_32_BYTES = 32,
	DMA_SLAVE_BUSWIDTH_64_BYTES = 64,
	DMA_SLAVE_BUSWIDTH_128_BYTES = 128
};
/* Each is the logarithm of its size. */
enum dmaengine_alignment {
	DMAENGINE_ALIGN_1_BYTE,
	DMAENGINE_ALIGN_2_BYTES,
	DMAENGINE_ALIGN_4_BYTES,
	DMAENGINE_ALIGN_8_BYTES,
	DMAENGINE_ALIGN_16_BYTES,
	DMAENGINE_ALIGN_32_BYTES,
	DMAENGINE_ALIGN_64_BYTES,
	DMAENGINE_ALIGN_128_BYTES,
	DMAENGINE_ALIGN_256_BYTES
};
enum dma_residue_granularity {
	DMA_RESIDUE_GRANULARITY_DESCRIPTOR,
	DMA_RESIDUE_GRANULARITY_SEGMENT,
	DMA_RESIDUE_GRANULARITY_BURST
};
enum dmaengine_tx_result {
	DMA_TRANS_NOERROR,
	DMA_TRANS_READ_FAILED,
	DMA_TRANS_WRITE_FAILED,
	DMA_TRANS_ABORTED
};
enum sum_check_flags { SUM_CHECK_P_RESULT = 1, SUM_CHECK_Q_RESULT = 2 };

/* The peripheral's side of a channel. Bursts are counted in words of the stated width. */
struct dma_slave_config {
	enum dma_transfer_direction direction;
	phys_addr_t src_addr, dst_addr;
	enum dma_slave_buswidth src_addr_width, dst_addr_width;
	u32 src_maxburst, dst_maxburst;
	u32 src_port_window_size, dst_port_window_size;
	bool device_fc;
	void *peripheral_config;
	size_t peripheral_size;
};

struct dma_slave_caps {
	u32 src_addr_widths, dst_addr_widths, directions;
	u32 min_burst, max_burst, max_sg_burst;
	bool cmd_pause, cmd_resume, cmd_terminate;
	enum dma_residue_granularity residue_granularity;
	bool descriptor_reuse;
};

/* An interleaved transfer is @numf frames, each of chunks with a gap after every one. */
struct data_chunk {
	size_t size, icg, dst_icg, src_icg;
};

struct dma_interleaved_template {
	dma_addr_t src_start, dst_start;
	enum dma_transfer_direction dir;
	bool src_inc, dst_inc, src_sgl, dst_sgl;
	size_t numf, frame_size;
	__extension__ struct data_chunk sgl[];
};

struct dma_vec {
	dma_addr_t addr;
	size_t len;
};

struct dmaengine_result {
	enum dmaengine_tx_result result;
	u32 residue;
};

struct dma_tx_state {
	dma_cookie_t last, used;
	u32 residue, in_flight_bytes;
};

/* Pages to unmap at the last put: @to_cnt of them, then @from_cnt, then @bidi_cnt. */
struct dmaengine_unmap_data {
	u8 to_cnt, from_cnt, bidi_cnt;
	struct device *dev;
	struct kref kref;
	size_t len;
	__extension__ dma_addr_t addr[];
};

typedef void (*dma_async_tx_callback)(void *param);
typedef void (*dma_async_tx_callback_result)(void *param, const struct dmaengine_result *result);

struct dma_async_tx_descriptor {
	dma_cookie_t cookie;
	unsigned int flags; /* Of enum dma_ctrl_flags. */
	dma_addr_t phys;
	struct dma_chan *chan;
	dma_cookie_t (*tx_submit)(struct dma_async_tx_descriptor *tx);
	int (*desc_free)(struct dma_async_tx_descriptor *tx);
	dma_async_tx_callback callback;
	dma_async_tx_callback_result callback_result;
	void *callback_param;
	struct dmaengine_unmap_data *unmap;
};

struct dma_router {
	struct device *dev;
	void (*route_free)(struct device *dev, void *route_data);
};

struct dma_chan_dev {
	struct dma_chan *chan;
	struct device device;
	bool chan_dma_dev; /* Buffers are mapped for @device, and not for the controller. */
};

struct dma_chan {
	struct dma_device *device;
	struct device *slave;
	dma_cookie_t cookie, completed_cookie;
	int chan_id;
	struct dma_chan_dev *dev;
	struct list_head device_node;
	int client_count;
	struct dma_router *router;
	void *route_data;
	void *KEYWORD(private);
};

typedef bool (*dma_filter_fn)(struct dma_chan *chan, void *param);

/* Gives a channel to the device of that name when it has no node. */
struct dma_slave_map {
	const char *devname, *slave;
	void *param;
};

struct dma_filter {
	dma_filter_fn fn;
	int mapcnt;
	const struct dma_slave_map *map;
};

struct dma_device {
	struct device *dev;
	struct list_head channels;
	dma_cap_mask_t cap_mask;
	struct dma_filter filter;
	unsigned short max_xor, max_pq;
	enum dmaengine_alignment copy_align, xor_align, pq_align, fill_align;
	u32 src_addr_widths, dst_addr_widths, directions;
	u32 min_burst, max_burst, max_sg_burst;
	bool descriptor_reuse;
	enum dma_residue_granularity residue_granularity;

	/* These, and device_synchronize(), may sleep. The rest work in any context. */
	int (*device_alloc_chan_resources)(struct dma_chan *chan);
	int (*device_router_config)(struct dma_chan *chan);
	void (*device_free_chan_resources)(struct dma_chan *chan);

	/* One for each capability. They give NULL on failure. */
	struct dma_async_tx_descriptor *(*device_prep_dma_memcpy)(struct dma_chan *chan,
								  dma_addr_t to, dma_addr_t from,
								  size_t size, unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_dma_xor)(struct dma_chan *chan, dma_addr_t to,
							       dma_addr_t *from, unsigned int count,
							       size_t size, unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_dma_xor_val)(struct dma_chan *chan,
								   dma_addr_t *from,
								   unsigned int count, size_t size,
								   enum sum_check_flags *result,
								   unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_dma_pq)(struct dma_chan *chan, dma_addr_t *to,
							      dma_addr_t *from, unsigned int count,
							      const unsigned char *factors,
							      size_t size, unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_dma_pq_val)(
		struct dma_chan *chan, dma_addr_t *pq, dma_addr_t *from, unsigned int count,
		const unsigned char *factors, size_t size, enum sum_check_flags *result,
		unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_dma_memset)(struct dma_chan *chan,
								  dma_addr_t to, int byte,
								  size_t size, unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_dma_memset_sg)(struct dma_chan *chan,
								     struct scatterlist *list,
								     unsigned int count, int byte,
								     unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_dma_interrupt)(struct dma_chan *chan,
								     unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_peripheral_dma_vec)(
		struct dma_chan *chan, const struct dma_vec *pieces, size_t count,
		enum dma_transfer_direction direction, unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_slave_sg)(
		struct dma_chan *chan, struct scatterlist *list, unsigned int count,
		enum dma_transfer_direction direction, unsigned long flags, void *context);
	struct dma_async_tx_descriptor *(*device_prep_dma_cyclic)(
		struct dma_chan *chan, dma_addr_t buffer, size_t size, size_t period,
		enum dma_transfer_direction direction, unsigned long flags);
	struct dma_async_tx_descriptor *(*device_prep_interleaved_dma)(
		struct dma_chan *chan, struct dma_interleaved_template *pattern,
		unsigned long flags);

	void (*device_caps)(struct dma_chan *chan, struct dma_slave_caps *caps);
	int (*device_config)(struct dma_chan *chan, struct dma_slave_config *config);
	int (*device_pause)(struct dma_chan *chan);
	int (*device_resume)(struct dma_chan *chan);
	int (*device_terminate_all)(struct dma_chan *chan);
	void (*device_synchronize)(struct dma_chan *chan);
	enum dma_status (*device_tx_status)(struct dma_chan *chan, dma_cookie_t cookie,
					    struct dma_tx_state *state);
	void (*device_issue_pending)(struct dma_chan *chan);
	/* Frees it, once it is unregistered and has no user. */
	void (*device_release)(struct dma_device *dma);

	struct kref ref;
	struct module *owner;
	int dev_id;
	unsigned int chancnt;
	struct list_head global_node;
};

/* For a controller's driver. The channels are on dma->channels beforehand. */
int dma_async_device_register(struct dma_device *dma);
int dmaenginem_async_device_register(struct dma_device *dma);
void dma_async_device_unregister(struct dma_device *dma);
struct dma_chan *dma_get_slave_channel(struct dma_chan *chan);
struct dma_chan *dma_get_any_slave_channel(struct dma_device *dma);

/* These sleep. The first takes a name in the node's "dma-names". ERR_PTR() on failure. */
struct dma_chan *dma_request_chan(struct device *dev, const char *name);
struct dma_chan *dma_request_chan_by_mask(const dma_cap_mask_t *mask);
/* The first free channel, of @node if that is given, that @filter accepts; or NULL. */
struct dma_chan *__dma_request_channel(const dma_cap_mask_t *mask, dma_filter_fn filter,
				       void *param, struct device_node *node);
#define dma_request_channel(mask, filter, param) __dma_request_channel(&(mask), filter, param, NULL)
void dma_release_channel(struct dma_chan *chan);
int dma_get_slave_caps(struct dma_chan *chan, struct dma_slave_caps *caps);

/* -ENOSYS where the controller cannot. */
int dmaengine_slave_config(struct dma_chan *chan, struct dma_slave_config *config);
int dmaengine_pause(struct dma_chan *chan);
int dmaengine_resume(struct dma_chan *chan);
/* Drops every descriptor. A callback may still run, and a buffer be in use, until the synchronize.
 */
int dmaengine_terminate_async(struct dma_chan *chan);
void dmaengine_synchronize(struct dma_chan *chan);
int dmaengine_terminate_sync(struct dma_chan *chan);
#define dmaengine_terminate_all dmaengine_terminate_async

/* NULL on failure, or where the controller cannot. The buffers are mapped already. */
struct dma_async_tx_descriptor *dmaengine_prep_dma_memcpy(struct dma_chan *chan, dma_addr_t to,
							  dma_addr_t from, size_t size,
							  unsigned long flags);
struct dma_async_tx_descriptor *dmaengine_prep_dma_memset(struct dma_chan *chan, dma_addr_t to,
							  int byte, size_t size,
							  unsigned long flags);
struct dma_async_tx_descriptor *
dmaengine_prep_slave_sg(struct dma_chan *chan, struct scatterlist *list, unsigned int count,
			enum dma_transfer_direction direction, unsigned long flags);
struct dma_async_tx_descriptor *dmaengine_prep_slave_single(struct dma_chan *chan,
							    dma_addr_t buffer, size_t size,
							    enum dma_transfer_direction direction,
							    unsigned long flags);
struct dma_async_tx_descriptor *dmaengine_prep_dma_cyclic(struct dma_chan *chan, dma_addr_t buffer,
							  size_t size, size_t period,
							  enum dma_transfer_direction direction,
							  unsigned long flags);
struct dma_async_tx_descriptor *
dmaengine_prep_interleaved_dma(struct dma_chan *chan, struct dma_interleaved_template *pattern,
			       unsigned long flags);

static inline dma_cookie_t dmaengine_submit(struct dma_async_tx_descriptor *tx)
{
	return tx->tx_submit(tx);
}
static inline int dma_submit_error(dma_cookie_t cookie) { return cookie < 0 ? cookie : 0; }
static inline void dma_async_issue_pending(struct dma_chan *chan)
{
	chan->device->device_issue_pending(chan);
}
static inline enum dma_status dmaengine_tx_status(struct dma_chan *chan, dma_cookie_t cookie,
						  struct dma_tx_state *state)
{
	return chan->device->device_tx_status(chan, cookie, state);
}
enum dma_status dma_async_is_tx_complete(struct dma_chan *chan, dma_cookie_t cookie,
					 dma_cookie_t *last, dma_cookie_t *used);
/* Issues what is pending and spins until @cookie is done, or for 5 s. */
enum dma_status dma_sync_wait(struct dma_chan *chan, dma_cookie_t cookie);
/* Whether @cookie lies between the @last that is complete and the last that was @used. They wrap.
 */
static inline enum dma_status dma_async_is_complete(dma_cookie_t cookie, dma_cookie_t last,
						    dma_cookie_t used)
{
	return (u32)(cookie - last - 1) < (u32)(used - last) ? DMA_IN_PROGRESS : DMA_COMPLETE;
}

struct dmaengine_unmap_data *dmaengine_get_unmap_data(struct device *dev, int count, gfp_t gfp);
void dmaengine_unmap_put(struct dmaengine_unmap_data *unmap);
void dma_descriptor_unmap(struct dma_async_tx_descriptor *tx);

static inline void dma_set_tx_state(struct dma_tx_state *state, dma_cookie_t last,
				    dma_cookie_t used, u32 residue)
{
	if (!state)
		return;
	state->last = last;
	state->used = used;
	state->residue = residue;
}

static inline struct device *dmaengine_get_dma_device(struct dma_chan *chan)
{
	return chan->dev->chan_dma_dev ? &chan->dev->device : chan->device->dev;
}
static inline const char *dma_chan_name(struct dma_chan *chan)
{
	return dev_name(&chan->dev->device);
}
static inline bool is_slave_direction(enum dma_transfer_direction direction)
{
	return direction > DMA_MEM_TO_MEM && direction < DMA_TRANS_NONE;
}
const char *dmaengine_get_direction_text(enum dma_transfer_direction direction);
int dmaengine_desc_set_reuse(struct dma_async_tx_descriptor *tx);
/* How many sources one P+Q descriptor can have. */
int dma_maxpq(struct dma_device *dma, unsigned int flags);
API_END

#define dma_cap_zero(mask)	  ((void)((mask).bits[0] = 0))
#define dma_cap_set(type, mask)	  set_bit(type, (mask).bits)
#define dma_cap_clear(type, mask) clear_bit(type, (mask).bits)
#define dma_has_cap(type, mask)	  test_bit(type, (mask).bits)
#define dma_set_maxpq(dma, count, continues) \
	((dma)->max_pq = (count) | ((continues) ? DMA_HAS_PQ_CONTINUE : 0))
#define is_dma_copy_aligned(dma, to, from, size) \
	(!(((to) | (from) | (size)) & (BIT((dma)->copy_align) - 1)))

#define dma_async_tx_descriptor_init(tx, channel) ((void)((tx)->chan = (channel)))
#define async_tx_ack(tx)			  ((void)((tx)->flags |= DMA_CTRL_ACK))
#define async_tx_clear_ack(tx)			  ((void)((tx)->flags &= ~DMA_CTRL_ACK))
#define async_tx_test_ack(tx)			  (!!((tx)->flags & DMA_CTRL_ACK))
#define dmaengine_desc_clear_reuse(tx)		  ((void)((tx)->flags &= ~DMA_CTRL_REUSE))
#define dmaengine_desc_test_reuse(tx)		  (!!((tx)->flags & DMA_CTRL_REUSE))
#define dmaengine_desc_free(tx)	 (dmaengine_desc_test_reuse(tx) ? (tx)->desc_free(tx) : -EPERM)
#define dma_run_dependencies(tx) ((void)(tx))

#define __dmaengine_gap(pattern, chunk, side)    \
	(!(pattern)->side##_inc ? 0 :            \
	 (chunk)->side##_icg	?:               \
	 (pattern)->side##_sgl	? (chunk)->icg : \
				  0)
#define dmaengine_get_src_icg(pattern, chunk) __dmaengine_gap(pattern, chunk, src)
#define dmaengine_get_dst_icg(pattern, chunk) __dmaengine_gap(pattern, chunk, dst)
