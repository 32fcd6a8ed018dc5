// An sk_buff's memory: allocating, sharing, copying, growing and freeing it.
#include <algorithm>
#include <array>

#include "kernel/mm/events.h"
#include "net/core/core.h"
#include "net/page_pool/helpers.h"

namespace drydock {
namespace {

constexpr size_t kSharedInfoSize = SKB_DATA_ALIGN(sizeof(skb_shared_info));
constexpr size_t kInheritedFrom = offsetof(sk_buff, tstamp);
constexpr u16 kNoHeader = 0xffff;

// Rings of receive buffers come from here. kmalloc() would put them all 2 KiB apart, where they
// share a few sets of the host's cache.
constexpr size_t kFrameBufferSize = 2048;

kmem_cache* heads;
kmem_cache* frame_buffers;

std::span<skb_frag_t> fragments(const sk_buff& skb) {
  return {skb_shinfo(&skb)->frags, skb_shinfo(&skb)->nr_frags};
}

// Null, or a buffer of `size` bytes and its shared info. `size` grows to what there is room for.
unsigned char* allocate_bytes(size_t& size, gfp_t gfp) {
  if (size + kSharedInfoSize > kFrameBufferSize / 2 && size + kSharedInfoSize <= kFrameBufferSize) {
    size = kFrameBufferSize - kSharedInfoSize;
    return static_cast<unsigned char*>(kmem_cache_alloc(frame_buffers, gfp));
  }
  size = kmalloc_size_roundup(SKB_DATA_ALIGN(size) + kSharedInfoSize) - kSharedInfoSize;
  return static_cast<unsigned char*>(kmalloc(size + kSharedInfoSize, gfp));
}

sk_buff* wrap(unsigned char* bytes, size_t size, gfp_t gfp) {
  auto* skb = static_cast<sk_buff*>(kmem_cache_alloc(heads, gfp & ~__GFP_ZERO));
  if (!skb) return nullptr;
  *skb = {};
  skb->head = skb->data = skb->tail = bytes;
  skb->end = bytes + size;
  skb->truesize = sizeof(sk_buff) + size + kSharedInfoSize;
  skb->mac_header = skb->transport_header = kNoHeader;
  refcount_set(&skb->users, 1);
  std::memset(skb->end, 0, offsetof(skb_shared_info, frags));
  atomic_set(&skb_shinfo(skb)->dataref, 1);
  return skb;
}

void inherit(sk_buff& to, const sk_buff& from) {
  to.dev = from.dev;
  std::memcpy(&to.tstamp, &from.tstamp, sizeof(sk_buff) - kInheritedFrom);
}

void shift_offsets(sk_buff& skb, int by) {
  for (u16* offset : {&skb.mac_header, &skb.network_header, &skb.transport_header}) {
    if (*offset != kNoHeader) *offset += by;
  }
  if (skb.ip_summed == CHECKSUM_PARTIAL) skb.csum_start += by;
}

void release_page(const sk_buff& skb, page* held) {
  if (skb.pp_recycle && is_page_pool_page(*held))
    return page_pool_put_full_page(held->pp, held, false);
  put_page(held);
}

void release_head(const sk_buff& skb) {
  skb.head_frag ? release_page(skb, virt_to_head_page(skb.head)) : kfree(skb.head);
}

void release_bytes(const sk_buff& skb) {
  if (!atomic_dec_and_test(&skb_shinfo(&skb)->dataref)) return;
  for (const skb_frag_t& fragment : fragments(skb)) release_page(skb, compound_head(fragment.page));
  release_head(skb);
}

// Makes the sk_buff the only owner of its head and of its list of fragments.
int make_private(sk_buff& skb, int more_tail) {
  return skb_cloned(&skb) || more_tail > 0
             ? pskb_expand_head(&skb, 0, std::max(more_tail, 0), GFP_ATOMIC)
             : 0;
}

// Keeps only `size` bytes of the fragments, from `start` on. The sk_buff must not be cloned.
void cut_fragments(sk_buff& skb, unsigned start, unsigned size) {
  skb.data_len = size;
  u8 kept = 0;
  for (skb_frag_t fragment : fragments(skb)) {
    const unsigned skipped = std::min(start, fragment.len);
    start -= skipped;
    fragment.offset += skipped;
    fragment.len = std::min(fragment.len - skipped, size);
    size -= fragment.len;
    if (fragment.len) {
      skb_shinfo(&skb)->frags[kept++] = fragment;
    } else {
      release_page(skb, compound_head(fragment.page));
    }
  }
  skb_shinfo(&skb)->nr_frags = kept;
}

}  // namespace

void init_skbs() {
  heads = kmem_cache_create("skbuff_head_cache", sizeof(sk_buff), 0, SLAB_HWCACHE_ALIGN, nullptr);
  frame_buffers =
      kmem_cache_create("skbuff_frame_cache", kFrameBufferSize, 0, SLAB_HWCACHE_ALIGN, nullptr);
}

sk_buff* alloc_skb(unsigned size, gfp_t gfp) {
  size_t room = size;
  unsigned char* bytes = allocate_bytes(room, gfp);
  sk_buff* skb = bytes ? wrap(bytes, room, gfp) : nullptr;
  if (!skb) kfree(bytes);
  return skb;
}

[[gnu::flatten]] sk_buff* __netdev_alloc_skb(net_device* dev, unsigned size, gfp_t gfp) {
  sk_buff* skb = alloc_skb(size + NET_SKB_PAD, gfp);
  if (!skb) return nullptr;
  skb_reserve(skb, NET_SKB_PAD);
  skb->dev = dev;
  return skb;
}

sk_buff* __netdev_alloc_skb_ip_align(net_device* dev, unsigned size, gfp_t gfp) {
  sk_buff* skb = __netdev_alloc_skb(dev, size + NET_IP_ALIGN, gfp);
  if (skb) skb_reserve(skb, NET_IP_ALIGN);
  return skb;
}

sk_buff* napi_alloc_skb(napi_struct* napi, unsigned size) {
  return netdev_alloc_skb_ip_align(napi->dev, size);
}

sk_buff* build_skb(void* data, unsigned size) {
  sk_buff* skb = wrap(static_cast<unsigned char*>(data),
                      (size ? size : ksize(data)) - kSharedInfoSize, GFP_ATOMIC);
  if (skb) skb->head_frag = size != 0;
  return skb;
}

[[gnu::flatten]] void kfree_skb_reason(sk_buff* skb, skb_drop_reason reason) {
  if (!skb || (!refcount_read(&skb->users) && notify(event::Freeing{skb}).refused)) return;
  if (!refcount_dec_and_test(&skb->users)) return;
  note_step(*skb, PacketStep::kFreed, reason);
  note_fate(*skb, reason);
  if (skb->destructor) skb->destructor(skb);
  release_bytes(*skb);
  kmem_cache_free(heads, skb);
}

sk_buff* skb_clone(sk_buff* skb, gfp_t gfp) {
  auto* clone = static_cast<sk_buff*>(kmem_cache_alloc(heads, gfp));
  if (!clone) return nullptr;
  skb->cloned = true;
  atomic_inc(&skb_shinfo(skb)->dataref);
  *clone = *skb;
  clone->next = clone->prev = nullptr;
  clone->destructor = nullptr;
  clone->trace_id = 0;
  refcount_set(&clone->users, 1);
  return clone;
}

sk_buff* skb_share_check(sk_buff* skb, gfp_t gfp) {
  if (!skb_shared(skb)) return skb;
  sk_buff* clone = skb_clone(skb, gfp);
  if (clone) std::swap(clone->trace_id, skb->trace_id);
  kfree_skb_reason(skb, clone ? SKB_CONSUMED : SKB_DROP_REASON_NOMEM);
  return clone;
}

sk_buff* skb_copy_expand(const sk_buff* skb, int headroom, int tailroom, gfp_t gfp) {
  sk_buff* copy = alloc_skb(headroom + skb->len + tailroom, gfp);
  if (!copy) return nullptr;
  skb_reserve(copy, headroom);
  // Headers that have been pulled are still wanted.
  const int old_headroom = static_cast<int>(skb_headroom(skb));
  const int before = std::min(headroom, old_headroom);
  skb_copy_bits(skb, -before, static_cast<u8*>(skb_put(copy, skb->len)) - before,
                static_cast<int>(skb->len) + before);
  inherit(*copy, *skb);
  shift_offsets(*copy, headroom - old_headroom);
  skb_shinfo(copy)->gso_size = skb_shinfo(skb)->gso_size;
  skb_shinfo(copy)->gso_segs = skb_shinfo(skb)->gso_segs;
  skb_shinfo(copy)->gso_type = skb_shinfo(skb)->gso_type;
  return copy;
}

sk_buff* skb_copy(const sk_buff* skb, gfp_t gfp) {
  return skb_copy_expand(skb, static_cast<int>(skb_headroom(skb)),
                         static_cast<int>(skb->end - skb->tail), gfp);
}

int pskb_expand_head(sk_buff* skb, int more_head, int more_tail, gfp_t gfp) {
  BUG_ON(more_head < 0 || skb_shared(skb));
  const size_t old_size = skb->end - skb->head;
  size_t size = old_size + more_head + more_tail;
  unsigned char* bytes = allocate_bytes(size, gfp);
  if (!bytes) return -ENOMEM;
  std::memcpy(bytes + more_head, skb->head, skb->tail - skb->head);
  std::memcpy(bytes + size, skb->end, sizeof(skb_shared_info));
  if (skb_cloned(skb)) {
    // The pool gets its pages back from the other owner; these references are ordinary ones.
    for (const skb_frag_t& fragment : fragments(*skb)) get_page(fragment.page);
    release_bytes(*skb);
    skb->pp_recycle = false;
  } else {
    release_head(*skb);
  }
  skb->data = bytes + more_head + (skb->data - skb->head);
  skb->tail = bytes + more_head + (skb->tail - skb->head);
  skb->head = bytes;
  skb->end = bytes + size;
  skb->truesize += size - old_size;
  skb->cloned = skb->head_frag = false;
  shift_offsets(*skb, more_head);
  atomic_set(&skb_shinfo(skb)->dataref, 1);
  return 0;
}

int skb_cow_head(sk_buff* skb, unsigned headroom) {
  const unsigned lacking = std::max(headroom, skb_headroom(skb)) - skb_headroom(skb);
  return lacking || skb_cloned(skb)
             ? pskb_expand_head(skb, static_cast<int>(ALIGN(lacking, NET_SKB_PAD)), 0, GFP_ATOMIC)
             : 0;
}

bool __pskb_pull_to(sk_buff* skb, unsigned len) {
  if (len > skb->len) return false;
  const int moved = static_cast<int>(len - skb_headlen(skb));
  if (make_private(*skb, moved - static_cast<int>(skb->end - skb->tail))) return false;
  skb_copy_bits(skb, static_cast<int>(skb_headlen(skb)), skb->tail, moved);
  skb->tail += moved;
  cut_fragments(*skb, moved, skb->data_len - moved);
  return true;
}

int skb_linearize(sk_buff* skb) { return pskb_may_pull(skb, skb->len) ? 0 : -ENOMEM; }

int pskb_trim(sk_buff* skb, unsigned len) {
  if (len >= skb->len) return 0;
  const unsigned in_head = std::min(len, skb_headlen(skb));
  if (skb_is_nonlinear(skb)) {
    if (const int error = make_private(*skb, 0)) return error;
    cut_fragments(*skb, 0, len - in_head);
  }
  skb->len = len;
  skb->tail = skb->data + in_head;
  return 0;
}

int skb_padto(sk_buff* skb, unsigned len) {
  if (len <= skb->len) return 0;
  const int padding = static_cast<int>(len - skb->len);
  if (skb_linearize(skb) || make_private(*skb, padding - skb_tailroom(skb))) {
    kfree_skb_reason(skb, SKB_DROP_REASON_NOMEM);
    return -ENOMEM;
  }
  std::memset(skb->tail, 0, padding);
  return 0;
}

int skb_put_padto(sk_buff* skb, unsigned len) {
  const int error = skb_padto(skb, len);
  if (!error && len > skb->len) skb_put(skb, len - skb->len);
  return error;
}

std::string_view drop_reason_name(skb_drop_reason reason) {
#define QUOTED(name) #name,
  static constexpr std::array kNames{"NOT_DROPPED_YET", "CONSUMED", DEFINE_DROP_REASON(QUOTED)};
#undef QUOTED
  return kNames[reason < SKB_DROP_REASON_MAX ? reason : SKB_DROP_REASON_NOT_SPECIFIED];
}

}  // namespace drydock
