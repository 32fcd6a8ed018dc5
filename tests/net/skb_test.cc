#include <algorithm>
#include <random>

#include "net/core/core.h"
#include "net/page_pool/helpers.h"
#include "tools/testing/board.h"
#include "tools/testing/frames.h"

namespace drydock::test {
namespace {

Frame contents(const sk_buff* skb) {
  Frame bytes(skb->len);
  EXPECT_EQ(skb_copy_bits(skb, 0, bytes.data(), bytes.size()), 0);
  return bytes;
}

// An sk_buff beside a plain vector that says what it should hold.
struct Packet {
  sk_buff* skb;
  Frame expected;
};

void add_fragment(Packet& packet, const Frame& bytes) {
  if (skb_shinfo(packet.skb)->nr_frags == MAX_SKB_FRAGS || skb_cow_head(packet.skb, 0)) return;
  page* fragment = alloc_page(GFP_KERNEL);
  std::ranges::copy(bytes, static_cast<u8*>(page_address(fragment)) + 3);
  skb_add_rx_frag(packet.skb, skb_shinfo(packet.skb)->nr_frags, fragment, 3, bytes.size(),
                  PAGE_SIZE);
  packet.expected = packet.expected + bytes;
}

void change(Packet& packet, std::mt19937& random) {
  sk_buff* skb = packet.skb;
  Frame& expected = packet.expected;
  Frame fresh(1 + random() % 200);
  std::ranges::generate(fresh, std::ref(random));
  const unsigned part = random() % (expected.size() + 1);
  switch (random() % 7) {
    case 0:
    case 1: return add_fragment(packet, fresh);
    case 2:
      ASSERT_EQ(skb_cow_head(skb, fresh.size()), 0);
      std::ranges::copy(fresh, static_cast<u8*>(skb_push(skb, fresh.size())));
      expected = fresh + expected;
      break;
    case 3:
      ASSERT_TRUE(pskb_may_pull(skb, part));
      skb_pull(skb, part / 2);
      expected.erase(expected.begin(), expected.begin() + part / 2);
      break;
    case 4:
      ASSERT_EQ(pskb_trim(skb, part), 0);
      expected.resize(part);
      break;
    case 5:
      ASSERT_EQ(skb_put_padto(skb, fresh.size()), 0);
      expected.resize(std::max(expected.size(), fresh.size()));
      break;
    default: EXPECT_FALSE(pskb_may_pull(skb, skb->len + 1));
  }
}

TEST(Skb, RandomOperationsOnClonesAndCopiesMatchAPlainModel) {
  on_board([] {
    std::mt19937 random(3);
    std::vector<Packet> packets{{alloc_skb(0, GFP_KERNEL), {}}};
    for (int step = 0; step < 4000; ++step) {
      std::swap(packets[random() % packets.size()], packets.back());
      const Packet& last = packets.back();
      if (last.skb->end - last.skb->head > SZ_16K) {
        // A head only ever grows, and its offsets have 16 bits.
        kfree_skb(std::exchange(packets.back(), {alloc_skb(0, GFP_KERNEL), {}}).skb);
      } else if (random() % 4) {
        change(packets.back(), random);
      } else if (packets.size() < 4) {
        packets.push_back(
            {random() % 3 ? skb_clone(last.skb, GFP_KERNEL) : skb_copy(last.skb, GFP_KERNEL),
             last.expected});
      } else {
        kfree_skb(last.skb);
        packets.pop_back();
      }
      for (const auto& [skb, expected] : packets) {
        ASSERT_EQ(contents(skb), expected) << "step " << step;
        ASSERT_EQ(be16_to_cpu(csum_fold(skb_checksum(skb, 0, skb->len, 0))),
                  internet_checksum(expected));
      }
    }
  });
}

TEST(Skb, ACloneSharesBytesUntilOneSideWrites) {
  on_board([] {
    sk_buff* skb = netdev_alloc_skb_ip_align(nullptr, 10);
    EXPECT_EQ(skb_headroom(skb), NET_SKB_PAD + NET_IP_ALIGN);
    skb_put_data(skb, "abcd", 4);
    skb_set_transport_header(skb, 2);
    sk_buff* clone = skb_clone(skb, GFP_KERNEL);
    EXPECT_EQ(clone->data, skb->data);
    EXPECT_TRUE(skb_cloned(skb));
    ASSERT_EQ(skb_cow_head(clone, 500), 0);
    EXPECT_FALSE(skb_cloned(skb));
    EXPECT_EQ(*skb_transport_header(clone), 'c');
    EXPECT_EQ(skb_pull(clone, 5), nullptr);
    EXPECT_EQ(skb_copy_bits(clone, 2, skb->data, 3), -EFAULT);
    kfree_skb(clone);
    kfree_skb(skb);
  });
}

TEST(PagePool, GetsItsPagesBackFromTheStackEvenAfterItIsDestroyed) {
  on_board([] {
    const page_pool_params params{.flags = PP_FLAG_DMA_MAP,
                                  .dev = __dev_get_by_name(&init_net, "eth0")->dev.parent,
                                  .dma_dir = DMA_FROM_DEVICE};
    page_pool* pool = page_pool_create(&params);
    const auto wrap = [](page* held) {
      sk_buff* skb = build_skb(page_address(held), PAGE_SIZE);
      skb_mark_for_recycle(skb);
      return skb;
    };
    page* first = page_pool_dev_alloc_pages(pool);
    EXPECT_EQ(page_pool_get_dma_addr(first), page_to_phys(first));
    consume_skb(wrap(first));
    EXPECT_EQ(page_pool_dev_alloc_pages(pool), first);
    sk_buff* late = wrap(first);
    page_pool_destroy(pool);
    EXPECT_EQ(page_ref_count(first), 1);
    consume_skb(late);
    EXPECT_EQ(page_ref_count(first), 0);
  });
}

}  // namespace
}  // namespace drydock::test
