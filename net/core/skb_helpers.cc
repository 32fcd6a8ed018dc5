// What drivers do with sk_buffs and their buffers less often, built on the rest.
#include <algorithm>

#include "kernel/core/cpu.h"
#include "kernel/mm/events.h"
#include "linux/etherdevice.h"

namespace drydock {
namespace {

constexpr unsigned kFragmentBlockOrder = 3;

// The block that fragments are being cut from. Each fragment holds a reference, and so does this.
page* block;
size_t block_used;

void splice(sk_buff_head* from, sk_buff_head* to, sk_buff* after) {
  while (sk_buff* skb = __skb_dequeue(from)) __skb_queue_after(to, std::exchange(after, skb), skb);
}

}  // namespace

void* netdev_alloc_frag_align(unsigned size, unsigned alignment) {
  const IrqsOff irqs_off;
  size = SKB_DATA_ALIGN(size);
  if (size > PAGE_SIZE << kFragmentBlockOrder) return nullptr;
  block_used = ALIGN(block_used, alignment);
  if (!block || block_used + size > page_size(block)) {
    page* fresh = alloc_pages(GFP_ATOMIC | __GFP_COMP, kFragmentBlockOrder);
    if (!fresh) return nullptr;
    notify(event::Returned{page_address(fresh)});
    if (page* old = std::exchange(block, fresh)) put_page(old);
    block_used = 0;
  }
  get_page(block);
  return static_cast<char*>(page_address(block)) + std::exchange(block_used, block_used + size);
}

void skb_fill_page_desc(sk_buff* skb, int index, page* page, int offset, int size) {
  skb_shinfo(skb)->frags[index] = {page, static_cast<unsigned>(size),
                                   static_cast<unsigned>(offset)};
  skb_shinfo(skb)->nr_frags = index + 1;
}

sk_buff* skb_realloc_headroom(sk_buff* skb, unsigned headroom) {
  return skb_copy_expand(skb, static_cast<int>(std::max(headroom, skb_headroom(skb))), 0,
                         GFP_ATOMIC);
}

void* __pskb_pull_tail(sk_buff* skb, int more) {
  return __pskb_pull_to(skb, skb_headlen(skb) + more) ? skb_tail_pointer(skb) : nullptr;
}

void skb_copy_and_csum_dev(const sk_buff* skb, u8* to) {
  skb_copy_bits(skb, 0, to, static_cast<int>(skb->len));
  if (skb->ip_summed != CHECKSUM_PARTIAL) return;
  const int start = skb_checksum_start_offset(skb);
  const __sum16 sum = csum_fold(csum_partial(to + start, static_cast<int>(skb->len) - start, 0));
  std::memcpy(to + start + skb->csum_offset, &sum, sizeof sum);
}

sk_buff* napi_get_frags(napi_struct* napi) {
  constexpr unsigned kRoomForHeaders = 256;
  if (!napi->skb) napi->skb = napi_alloc_skb(napi, kRoomForHeaders);
  return napi->skb;
}

gro_result_t napi_gro_frags(napi_struct* napi) {
  if (!pskb_may_pull(napi->skb, ETH_HLEN)) {
    napi_free_frags(napi);
    return GRO_CONSUMED;
  }
  sk_buff* skb = std::exchange(napi->skb, nullptr);
  skb->protocol = eth_type_trans(skb, napi->dev);
  return napi_gro_receive(napi, skb);
}

void napi_free_frags(napi_struct* napi) { kfree_skb(std::exchange(napi->skb, nullptr)); }

void skb_queue_splice_init(sk_buff_head* from, sk_buff_head* to) {
  splice(from, to, reinterpret_cast<sk_buff*>(to));
}

void skb_queue_splice_tail_init(sk_buff_head* from, sk_buff_head* to) {
  splice(from, to, to->prev);
}

}  // namespace drydock
