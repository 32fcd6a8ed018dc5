// What a channel's user asks of its controller.
#include "kernel/core/events.h"
#include "linux/dmaengine.h"
#include "linux/slab.h"

namespace drydock {
namespace {

constexpr unsigned kLongestWaitMs = 5000;

template <class Operation, class... Arguments>
dma_async_tx_descriptor* prepare(dma_chan* chan, Operation dma_device::* slot,
                                 Arguments... arguments) {
  if (!chan || !(chan->device->*slot) || should_fail("preparing a DMA transfer")) return nullptr;
  return (chan->device->*slot)(chan, arguments...);
}

int command(dma_chan* chan, int (*dma_device::*slot)(dma_chan*)) {
  return chan->device->*slot ? (chan->device->*slot)(chan) : -ENOSYS;
}

void unmap_all(kref* count) {
  dmaengine_unmap_data* pages = container_of(count, dmaengine_unmap_data, kref);
  const int one_way = pages->to_cnt + pages->from_cnt;
  for (int i = 0; i < one_way + pages->bidi_cnt; ++i) {
    if (i >= one_way && !pages->addr[i]) continue;
    dma_unmap_page(pages->dev, pages->addr[i], pages->len,
                   i < pages->to_cnt ? DMA_TO_DEVICE
                   : i < one_way     ? DMA_FROM_DEVICE
                                     : DMA_BIDIRECTIONAL);
  }
  kfree(pages);
}

}  // namespace

int dma_get_slave_caps(dma_chan* chan, dma_slave_caps* caps) {
  if (!chan || !caps) return -EINVAL;
  const dma_device& dma = *chan->device;
  if (!dma.directions ||
      !(dma_has_cap(DMA_SLAVE, dma.cap_mask) || dma_has_cap(DMA_CYCLIC, dma.cap_mask)))
    return -ENXIO;
  *caps = {.src_addr_widths = dma.src_addr_widths,
           .dst_addr_widths = dma.dst_addr_widths,
           .directions = dma.directions,
           .min_burst = dma.min_burst,
           .max_burst = dma.max_burst,
           .max_sg_burst = dma.max_sg_burst,
           .cmd_pause = dma.device_pause != nullptr,
           .cmd_resume = dma.device_resume != nullptr,
           .cmd_terminate = dma.device_terminate_all != nullptr,
           .residue_granularity = dma.residue_granularity,
           .descriptor_reuse = dma.descriptor_reuse};
  if (dma.device_caps) dma.device_caps(chan, caps);
  return 0;
}

int dmaengine_slave_config(dma_chan* chan, dma_slave_config* config) {
  return chan->device->device_config ? chan->device->device_config(chan, config) : -ENOSYS;
}

int dmaengine_pause(dma_chan* chan) { return command(chan, &dma_device::device_pause); }
int dmaengine_resume(dma_chan* chan) { return command(chan, &dma_device::device_resume); }
int dmaengine_terminate_async(dma_chan* chan) {
  return command(chan, &dma_device::device_terminate_all);
}

void dmaengine_synchronize(dma_chan* chan) {
  might_sleep();
  if (chan->device->device_synchronize) chan->device->device_synchronize(chan);
}

int dmaengine_terminate_sync(dma_chan* chan) {
  const int error = dmaengine_terminate_async(chan);
  if (!error) dmaengine_synchronize(chan);
  return error;
}

dma_async_tx_descriptor* dmaengine_prep_dma_memcpy(dma_chan* chan, dma_addr_t to, dma_addr_t from,
                                                   size_t size, unsigned long flags) {
  return prepare(chan, &dma_device::device_prep_dma_memcpy, to, from, size, flags);
}

dma_async_tx_descriptor* dmaengine_prep_dma_memset(dma_chan* chan, dma_addr_t to, int byte,
                                                   size_t size, unsigned long flags) {
  return prepare(chan, &dma_device::device_prep_dma_memset, to, byte, size, flags);
}

dma_async_tx_descriptor* dmaengine_prep_slave_sg(dma_chan* chan, scatterlist* list, unsigned count,
                                                 dma_transfer_direction direction,
                                                 unsigned long flags) {
  return prepare(chan, &dma_device::device_prep_slave_sg, list, count, direction, flags, nullptr);
}

dma_async_tx_descriptor* dmaengine_prep_slave_single(dma_chan* chan, dma_addr_t buffer, size_t size,
                                                     dma_transfer_direction direction,
                                                     unsigned long flags) {
  scatterlist only{};
  sg_init_table(&only, 1);
  sg_dma_address(&only) = buffer;
  sg_dma_len(&only) = size;
  return dmaengine_prep_slave_sg(chan, &only, 1, direction, flags);
}

dma_async_tx_descriptor* dmaengine_prep_dma_cyclic(dma_chan* chan, dma_addr_t buffer, size_t size,
                                                   size_t period, dma_transfer_direction direction,
                                                   unsigned long flags) {
  return prepare(chan, &dma_device::device_prep_dma_cyclic, buffer, size, period, direction, flags);
}

dma_async_tx_descriptor* dmaengine_prep_interleaved_dma(dma_chan* chan,
                                                        dma_interleaved_template* pattern,
                                                        unsigned long flags) {
  if (chan && flags & DMA_PREP_REPEAT && !dma_has_cap(DMA_REPEAT, chan->device->cap_mask))
    return nullptr;
  return prepare(chan, &dma_device::device_prep_interleaved_dma, pattern, flags);
}

dma_status dma_async_is_tx_complete(dma_chan* chan, dma_cookie_t cookie, dma_cookie_t* last,
                                    dma_cookie_t* used) {
  dma_tx_state state{};
  const dma_status status = dmaengine_tx_status(chan, cookie, &state);
  if (last) *last = state.last;
  if (used) *used = state.used;
  return status;
}

dma_status dma_sync_wait(dma_chan* chan, dma_cookie_t cookie) {
  const unsigned long deadline = jiffies + msecs_to_jiffies(kLongestWaitMs);
  for (dma_async_issue_pending(chan); time_before(jiffies, deadline); cpu_relax()) {
    const dma_status status = dma_async_is_tx_complete(chan, cookie, nullptr, nullptr);
    if (status != DMA_IN_PROGRESS) return status;
  }
  dev_err(chan->device->dev, "a transfer has timed out\n");
  return DMA_ERROR;
}

dmaengine_unmap_data* dmaengine_get_unmap_data(device* dev, int count, gfp_t gfp) {
  auto* pages = static_cast<dmaengine_unmap_data*>(
      kzalloc(sizeof(dmaengine_unmap_data) + count * sizeof(dma_addr_t), gfp));
  if (!pages) return nullptr;
  pages->dev = dev;
  kref_init(&pages->kref);
  return pages;
}

void dmaengine_unmap_put(dmaengine_unmap_data* unmap) {
  if (unmap) kref_put(&unmap->kref, unmap_all);
}

void dma_descriptor_unmap(dma_async_tx_descriptor* tx) {
  dmaengine_unmap_put(std::exchange(tx->unmap, nullptr));
}

const char* dmaengine_get_direction_text(dma_transfer_direction direction) {
  static constexpr const char* kNames[] = {"MEM_TO_MEM", "MEM_TO_DEV", "DEV_TO_MEM", "DEV_TO_DEV"};
  return direction < DMA_TRANS_NONE ? kNames[direction] : "invalid";
}

int dmaengine_desc_set_reuse(dma_async_tx_descriptor* tx) {
  dma_slave_caps caps{};
  if (const int error = dma_get_slave_caps(tx->chan, &caps)) return error;
  if (caps.descriptor_reuse) tx->flags |= DMA_CTRL_REUSE;
  return caps.descriptor_reuse ? 0 : -EPERM;
}

// A controller that cannot continue a sum by itself spends sources on feeding the last one back.
int dma_maxpq(dma_device* dma, unsigned flags) {
  const int most = dma->max_pq & ~DMA_HAS_PQ_CONTINUE;
  if (dma->max_pq & DMA_HAS_PQ_CONTINUE || !(flags & DMA_PREP_CONTINUE)) return most;
  return most - (flags & DMA_PREP_PQ_DISABLE_P ? 1 : 3);
}

}  // namespace drydock
