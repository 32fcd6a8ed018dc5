// Page pools, and the XDP receive queues that hold them.
#include <algorithm>

#include "kernel/lib/format.h"
#include "kernel/mm/events.h"
#include "net/core/core.h"
#include "net/page_pool/helpers.h"
#include "net/xdp.h"

namespace drydock {

struct page_pool {
  page_pool_params params;
  list_head spare;
  unsigned spare_count;
  unsigned pages;  // Spare or in use.
  int users;
};

namespace {

constexpr unsigned long kMagic = 0x9a6e'9001;
constexpr unsigned kDefaultSize = 1024;
constexpr unsigned kLargestSize = 32768;
// A whole ring's worth can be spare while a poll's worth more is on its way back.
constexpr unsigned kExtraSpares = 128;

void sync_for_device(const page_pool& pool, const page& page, unsigned size) {
  if (!(pool.params.flags & PP_FLAG_DMA_SYNC_DEV)) return;
  dma_sync_single_range_for_device(pool.params.dev, page.dma_addr, pool.params.offset,
                                   std::min(size, pool.params.max_len), pool.params.dma_dir);
}

page* new_page(page_pool& pool, gfp_t gfp) {
  page* added = alloc_pages(gfp | __GFP_COMP, pool.params.order);
  if (!added) return nullptr;
  if (pool.params.flags & PP_FLAG_DMA_MAP) {
    added->dma_addr = dma_map_page_attrs(pool.params.dev, added, 0, page_size(added),
                                         pool.params.dma_dir, DMA_ATTR_SKIP_CPU_SYNC);
    if (dma_mapping_error(pool.params.dev, added->dma_addr)) {
      put_page(added);
      return nullptr;
    }
    sync_for_device(pool, *added, UINT_MAX);
  }
  added->pp_magic = kMagic;
  added->pp = &pool;
  ++pool.pages;
  return added;
}

page* take_spare(page_pool& pool) {
  if (!pool.spare_count) return nullptr;
  page* taken = list_first_entry(&pool.spare, page, lru);
  list_del(&taken->lru);
  --pool.spare_count;
  return taken;
}

void let_go(page_pool& pool, page* gone) {
  if (pool.params.flags & PP_FLAG_DMA_MAP) {
    dma_unmap_page_attrs(pool.params.dev, gone->dma_addr, page_size(gone), pool.params.dma_dir,
                         DMA_ATTR_SKIP_CPU_SYNC);
  }
  gone->pp_magic = 0;
  gone->pp = nullptr;
  put_page(gone);
  --pool.pages;
}

void free_if_finished(page_pool* pool) {
  if (pool->users || pool->pages) return;
  put_device(pool->params.dev);
  kfree(pool);
}

}  // namespace

bool is_page_pool_page(const page& page) { return page.pp_magic == kMagic; }

void hold_page_pool(page_pool& pool) { ++pool.users; }

page_pool* page_pool_create(const page_pool_params* params) {
  const bool maps = params->flags & PP_FLAG_DMA_MAP;
  if (params->pool_size > kLargestSize) return error_pointer(-E2BIG);
  if (params->flags & ~(PP_FLAG_DMA_MAP | PP_FLAG_DMA_SYNC_DEV) ||
      (maps && params->dma_dir != DMA_FROM_DEVICE && params->dma_dir != DMA_BIDIRECTIONAL) ||
      (params->flags & PP_FLAG_DMA_SYNC_DEV && (!maps || !params->max_len))) {
    return error_pointer(-EINVAL);
  }
  auto* pool = static_cast<page_pool*>(kmalloc(sizeof(page_pool), GFP_KERNEL));
  if (!pool) return error_pointer(-ENOMEM);
  *pool = {.params = *params, .spare = LIST_HEAD_INIT(pool->spare), .users = 1};
  if (!pool->params.pool_size) pool->params.pool_size = kDefaultSize;
  get_device(params->dev);
  return pool;
}

void page_pool_destroy(page_pool* pool) {
  if (!pool) return;
  const IrqsOff irqs_off;
  if (--pool->users) return;
  notify(event::Returned{pool});
  while (page* spare = take_spare(*pool)) let_go(*pool, spare);
  free_if_finished(pool);
}

page* page_pool_alloc_pages(page_pool* pool, gfp_t gfp) {
  spend();
  page* taken = take_spare(*pool);
  if (!taken) taken = new_page(*pool, gfp);
  if (taken) notify(event::Lent{page_address(taken)});
  return taken;
}

void page_pool_put_page(page_pool* pool, page* page, unsigned sync_size, bool /*in_napi*/) {
  if (WARN(!is_page_pool_page(*page) || page->pp != pool,
           "gives a page to a pool that it is not from"))
    return;
  notify(event::Returned{page_address(page)});
  if (pool->users && page_ref_count(page) == 1 &&
      pool->spare_count < pool->params.pool_size + kExtraSpares) {
    sync_for_device(*pool, *page, sync_size);
    list_add(&page->lru, &pool->spare);
    ++pool->spare_count;
  } else {
    let_go(*pool, page);
    free_if_finished(pool);
  }
}

int xdp_rxq_info_reg(xdp_rxq_info* rxq, net_device* dev, u32 queue_index, unsigned /*napi_id*/) {
  if (WARN(!dev, "registers an XDP queue with no device")) return -ENODEV;
  if (WARN(rxq->registered, "registers an XDP queue twice")) xdp_rxq_info_unreg(rxq);
  *rxq = {dev, queue_index, true, nullptr};
  return 0;
}

int xdp_rxq_info_reg_mem_model(xdp_rxq_info* rxq, xdp_mem_type type, void* allocator) {
  if (WARN(!rxq->registered, "the XDP queue is not registered")) return -EFAULT;
  if (type != MEM_TYPE_PAGE_POOL) return 0;
  if (!allocator) return -EINVAL;
  rxq->pool = static_cast<page_pool*>(allocator);
  hold_page_pool(*rxq->pool);
  return 0;
}

void xdp_rxq_info_unreg(xdp_rxq_info* rxq) {
  WARN(!rxq->registered, "unregisters an XDP queue that is not registered");
  page_pool_destroy(std::exchange(*rxq, {}).pool);
}

void xdp_prepare_buff(xdp_buff* xdp, unsigned char* start, int headroom, int len, bool meta_valid) {
  xdp->data_hard_start = start;
  xdp->data = start + headroom;
  xdp->data_end = start + headroom + len;
  xdp->data_meta = start + headroom + !meta_valid;
}

void xdp_features_set_redirect_target(net_device* dev, bool takes_fragments) {
  dev->xdp_features |= NETDEV_XDP_ACT_NDO_XMIT | (takes_fragments ? NETDEV_XDP_ACT_NDO_XMIT_SG : 0);
}

void xdp_features_clear_redirect_target(net_device* dev) {
  dev->xdp_features &= ~(NETDEV_XDP_ACT_NDO_XMIT | NETDEV_XDP_ACT_NDO_XMIT_SG);
}

}  // namespace drydock
