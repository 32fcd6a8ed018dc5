// The bytes of an sk_buff: moving its ends, and reading, writing and summing across fragments.
#include <algorithm>

#include "kernel/check/findings.h"
#include "net/core/core.h"
#include "soc/inet_checksum.h"

namespace drydock {
namespace {

// Calls visit(bytes, how many came before) for each piece of a range. -EFAULT if it does not fit.
template <class Visit>
int for_each_piece(const sk_buff& skb, int offset, int len, Visit visit) {
  if (len < 0 || offset < -static_cast<int>(skb_headroom(&skb)) ||
      offset > static_cast<int>(skb.len) - len)
    return -EFAULT;
  int done = 0;
  const auto take = [&](void* start, int size) {
    const int wanted = std::min(size - offset, len - done);
    if (wanted > 0)
      visit(std::span(static_cast<u8*>(start) + offset, wanted),
            std::exchange(done, done + wanted));
    offset = std::max(offset - size, 0);
  };
  take(skb.data, static_cast<int>(skb_headlen(&skb)));
  for (const skb_frag_t& fragment :
       std::span(skb_shinfo(&skb)->frags, skb_shinfo(&skb)->nr_frags)) {
    take(skb_frag_address(&fragment), static_cast<int>(fragment.len));
  }
  return 0;
}

}  // namespace

void* skb_put(sk_buff* skb, unsigned len) {
  if (len > static_cast<unsigned>(std::max(skb_tailroom(skb), 0))) [[unlikely]] {
    report_fatal(Kind::kSkbMisuse, "skb_put() of %u bytes with %d of tailroom", len,
                 skb_tailroom(skb));
  }
  skb->len += len;
  return std::exchange(skb->tail, skb->tail + len);
}

void* skb_push(sk_buff* skb, unsigned len) {
  if (len > skb_headroom(skb)) [[unlikely]] {
    report_fatal(Kind::kSkbMisuse, "skb_push() of %u bytes with %u of headroom", len,
                 skb_headroom(skb));
  }
  skb->len += len;
  return skb->data -= len;
}

void* skb_pull(sk_buff* skb, unsigned len) {
  if (len > skb->len) return nullptr;
  if (len > skb_headlen(skb)) [[unlikely]]
    report_fatal(Kind::kSkbMisuse, "skb_pull() reaches into the fragments");
  skb->len -= len;
  return skb->data += len;
}

void skb_trim(sk_buff* skb, unsigned len) {
  if (len < skb->len && skb_is_nonlinear(skb))
    return report(Kind::kSkbMisuse, "skb_trim() of a packet that has fragments");
  if (len < skb->len) skb->tail = skb->data + (skb->len = len);
}

void skb_add_rx_frag(sk_buff* skb, int index, page* page, int offset, int size, unsigned truesize) {
  if (static_cast<unsigned>(index) >= MAX_SKB_FRAGS)
    report_fatal(Kind::kSkbMisuse, "adds more than MAX_SKB_FRAGS fragments");
  skb_shinfo(skb)->frags[index] = {page, static_cast<unsigned>(size),
                                   static_cast<unsigned>(offset)};
  skb_shinfo(skb)->nr_frags = index + 1;
  skb->truesize += truesize;
  skb->data_len += size;
  skb->len += size;
}

int skb_copy_bits(const sk_buff* skb, int offset, void* to, int len) {
  return for_each_piece(*skb, offset, len, [to](std::span<u8> piece, int at) {
    std::memcpy(static_cast<u8*>(to) + at, piece.data(), piece.size());
  });
}

int skb_store_bits(sk_buff* skb, int offset, const void* from, int len) {
  return for_each_piece(*skb, offset, len, [from](std::span<u8> piece, int at) {
    std::memcpy(piece.data(), static_cast<const u8*>(from) + at, piece.size());
  });
}

__wsum csum_partial(const void* data, int len, __wsum sum) {
  const uint64_t wide =
      soc::checksum_add(sum, {static_cast<const u8*>(data), static_cast<size_t>(len)});
  return csum_add(wide >> 32, wide);
}

__wsum skb_checksum(const sk_buff* skb, int offset, int len, __wsum sum) {
  for_each_piece(*skb, offset, len, [&sum](std::span<u8> piece, int at) {
    sum = csum_block_add(sum, csum_partial(piece.data(), static_cast<int>(piece.size()), 0), at);
  });
  return sum;
}

int skb_checksum_help(sk_buff* skb) {
  if (skb->ip_summed == CHECKSUM_PARTIAL) {
    if (const int error = skb_cow_head(skb, 0)) return error;
    const int start = skb_checksum_start_offset(skb);
    __sum16 sum = csum_fold(skb_checksum(skb, start, static_cast<int>(skb->len) - start, 0));
    if (!sum) sum = CSUM_MANGLED_0;
    if (skb_store_bits(skb, start + skb->csum_offset, &sum, sizeof sum)) return -EINVAL;
  }
  skb->ip_summed = CHECKSUM_NONE;
  return 0;
}

void skb_tstamp_tx(sk_buff* skb, skb_shared_hwtstamps* stamps) {
  if (!stamps) skb->tstamp = ktime_get_real();
  if (skb->timestamped) skb->timestamped(skb, stamps);
}

void skb_complete_tx_timestamp(sk_buff* skb, skb_shared_hwtstamps* stamps) {
  skb_tstamp_tx(skb, stamps);
  consume_skb(skb);
}

}  // namespace drydock
