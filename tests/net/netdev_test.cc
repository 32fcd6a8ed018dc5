// The contract between the core and a driver, seen by a device that has no hardware.
#include "kernel/core/machine.h"
#include "linux/if_vlan.h"
#include "linux/of_mdio.h"
#include "linux/ptp_classify.h"
#include "linux/udp.h"
#include "net/core/core.h"
#include "net/core/virtual_devices.h"
#include "net/netdev_queues.h"
#include "tests/support/host.h"
#include "tools/testing/board.h"
#include "tools/testing/frames.h"

namespace drydock::test {
namespace {

constexpr u16 kExperimental = 0x88b5;

std::vector<Frame> sent;
std::string trail;
netdev_tx_t verdict = NETDEV_TX_OK;

const net_device_ops kOps{.ndo_start_xmit =
                              [](sk_buff* skb, net_device* dev) {
                                if (verdict == NETDEV_TX_BUSY)
                                  return netif_stop_queue(dev), verdict;
                                sent.emplace_back(skb->data, skb->tail);
                                consume_skb(skb);
                                return verdict;
                              },
                          .ndo_tx_timeout = [](net_device*, unsigned) { trail += "timeout "; }};

net_device* add_device() {
  net_device* dev = alloc_etherdev(0);
  dev->netdev_ops = &kOps;
  eth_hw_addr_set(dev, kBoard.mac.data());
  EXPECT_EQ(register_netdev(dev), 0);
  const RtnlLock lock;
  dev_open(dev, nullptr);
  return dev;
}

sk_buff* packet(net_device* dev, const Frame& frame) {
  sk_buff* skb = netdev_alloc_skb(dev, frame.size());
  skb_put_data(skb, frame.data(), frame.size());
  return skb;
}

sk_buff* arrival(net_device* dev, const Frame& frame) {
  sk_buff* skb = packet(dev, frame);
  skb->protocol = eth_type_trans(skb, dev);
  return skb;
}

TEST(Netdev, TakesTheLowestFreeNameAndWaitsForItsHolders) {
  on_board([] {
    net_device* first = add_device();
    EXPECT_STREQ(add_device()->name, "eth2");
    static net_device* held = dev_get_by_name(&init_net, "eth1");
    static DECLARE_DELAYED_WORK(letting_go, [](work_struct*) {
      trail += "put ";
      dev_put(held);
    });
    schedule_delayed_work(&letting_go, HZ);
    unregister_netdev(first);
    EXPECT_EQ(trail, "put ");
    free_netdev(first);
    EXPECT_STREQ(add_device()->name, "eth1");
  });
}

TEST(Netdev, HasSeveralQueuesOfWhichSomeAreUsed) {
  on_board([] {
    net_device* dev = alloc_etherdev_mqs(0, 4, 2);
    EXPECT_EQ(netif_set_real_num_tx_queues(dev, 5) + netif_set_real_num_rx_queues(dev, 0),
              -2 * EINVAL);
    EXPECT_EQ(netif_set_real_num_tx_queues(dev, 2) + netif_set_real_num_rx_queues(dev, 1), 0);
    EXPECT_EQ(dev->real_num_tx_queues + dev->real_num_rx_queues, 3);
    int free = 3;
    EXPECT_EQ(netif_subqueue_maybe_stop(dev, 1, free, 2, 4), 1);
    EXPECT_EQ(netif_subqueue_maybe_stop(dev, 1, free += 3, 7, 8), -1);
    EXPECT_EQ(netif_subqueue_maybe_stop(dev, 1, 0, 1, 4), 0);
    EXPECT_TRUE(__netif_subqueue_stopped(dev, 1) && !netif_queue_stopped(dev));
    EXPECT_EQ(netif_subqueue_completed_wake(dev, 1, 1, 60, 3, 4), -1);
    EXPECT_EQ(netif_subqueue_completed_wake(dev, 1, 1, 60, 4, 4), 0);
    EXPECT_FALSE(__netif_subqueue_stopped(dev, 1));
    dev->_tx->trans_start = jiffies - 1;
    txq_trans_update(&dev->_tx[1]);
    EXPECT_EQ(dev_trans_start(dev), jiffies);

    dev->tstats = netdev_alloc_pcpu_stats(pcpu_sw_netstats);
    dev_sw_netstats_rx_add(dev, 100);
    dev_sw_netstats_tx_add(dev, 2, 300);
    dev->stats.rx_packets = 5;
    rtnl_link_stats64 stats{};
    dev_get_tstats64(dev, &stats);
    EXPECT_TRUE(stats.rx_packets == 6 && stats.rx_bytes == 100 && stats.tx_packets == 2 &&
                stats.tx_bytes == 300);
  });
}

TEST(Netdev, IsToldOfTheVlansThatItFilters) {
  on_board([] {
    net_device* dev = add_device();
    const net_device_ops ops{
        .ndo_vlan_rx_add_vid = [](net_device*, __be16,
                                  u16 id) { return id == 13 ? -ENOSPC : (trail += "add ", 0); },
        .ndo_vlan_rx_kill_vid = [](net_device*, __be16,
                                   u16 id) { return trail += std::to_string(id), 0; }};
    dev->netdev_ops = &ops;
    dev->features |= NETIF_F_HW_VLAN_CTAG_FILTER;
    const RtnlLock lock;
    EXPECT_EQ(add_vlan(*dev, "v13", 13, ETH_P_8021Q), -ENOSPC);
    EXPECT_EQ(add_vlan(*dev, "v7", 7, ETH_P_8021Q), 0);
    unregister_netdevice(__dev_get_by_name(&init_net, "v7"));
    EXPECT_EQ(trail, "add 7");
  });
}

TEST(Skb, IsBuiltOnFragmentsOfAPageAndCopiedWithItsChecksum) {
  on_board([] {
    const Frame frame{0, 0, 0x12, 0x34, 0, 0, 0x01, 0x02};
    const auto build = [&] {
      sk_buff* skb = build_skb(netdev_alloc_frag(2048), 2048);
      return skb_put_data(skb, frame.data(), frame.size()), skb;
    };
    consume_skb(build());
    const unsigned long before = nr_free_pages();
    for (int i = 0; i < 2000; ++i) consume_skb(build());
    EXPECT_LT(before - nr_free_pages(), 600) << "only the checkers' quarantine may grow";

    sk_buff* skb = build();
    auto* more = static_cast<u8*>(netdev_alloc_frag_align(2, 256));
    EXPECT_EQ(virt_to_phys(more) % 256, 0);
    more[0] = more[1] = 1;
    page* block = virt_to_head_page(more);
    skb_fill_page_desc(skb, 0, block, more - static_cast<u8*>(page_address(block)), 2);
    skb->len += skb->data_len = 2;
    skb->ip_summed = CHECKSUM_PARTIAL;
    skb->csum_start = skb->csum_offset = 2;
    Frame copy(skb->len);
    skb_copy_and_csum_dev(skb, copy.data());
    EXPECT_EQ(copy, (Frame{0, 0, 0x12, 0x34, 0xeb, 0xc8, 0x01, 0x02, 1, 1}));
    EXPECT_EQ(__pskb_pull_tail(skb, 2), skb->data + copy.size());
    sk_buff* roomy = skb_realloc_headroom(skb, 40);
    EXPECT_EQ(skb_headroom(roomy), 40);

    sk_buff_head first;
    sk_buff_head second;
    skb_queue_head_init(&first);
    skb_queue_head_init(&second);
    skb_queue_tail(&first, skb);
    skb_queue_tail(&second, roomy);
    skb_queue_splice_tail_init(&second, &first);
    skb_queue_tail(&second, build());
    skb_queue_splice_init(&first, &second);
    EXPECT_TRUE(skb_queue_empty(&first) && second.qlen == 3 && second.next == skb &&
                skb->next == roomy);
  });
}

TEST(Netdev, HoldsABoundedQueueWhileStoppedAndRetriesABusyPacket) {
  on_board({.options = {.checks = false}}, [] {
    net_device* dev = add_device();
    dev->tx_queue_len = 3;
    verdict = NETDEV_TX_BUSY;
    for (u8 i = 0; i < 3; ++i)
      EXPECT_EQ(dev_queue_xmit(packet(dev, Frame(60, i))), NET_XMIT_SUCCESS);
    EXPECT_EQ(dev_queue_xmit(packet(dev, Frame(60, 9))), NET_XMIT_DROP);
    ssleep(11);
    EXPECT_EQ(trail, "timeout ");
    verdict = NETDEV_TX_OK;
    netif_wake_queue(dev);
    msleep(1);
    EXPECT_EQ(sent, (std::vector{Frame(60, 0), Frame(60, 1), Frame(60, 2)}));
    netif_carrier_off(dev);
    EXPECT_EQ(dev_queue_xmit(packet(dev, Frame(60))), NET_XMIT_CN);
  });
}

TEST(Netdev, InsertsATagThatTheDeviceCannot) {
  on_board([] {
    sk_buff* skb = packet(add_device(), echo_request(1));
    __vlan_hwaccel_put_tag(skb, cpu_to_be16(ETH_P_8021Q), 5);
    dev_queue_xmit(skb);
    EXPECT_EQ(sent, std::vector<Frame>{with_vlan_tag(echo_request(1), 5)});
  });
}

TEST(Netdev, BacklogDeliversLaterToEveryHandlerAndIsBounded) {
  on_board([] {
    net_device* dev = add_device();
    const auto handler = [](sk_buff* skb, net_device*, packet_type* type, net_device*) {
      trail += type->type == cpu_to_be16(ETH_P_ALL) ? 't' : 'p';
      consume_skb(skb);
      return 0;
    };
    packet_type protocol{.type = cpu_to_be16(kExperimental), .func = handler};
    packet_type tap{.type = cpu_to_be16(ETH_P_ALL), .dev = dev, .func = handler};
    dev_add_pack(&protocol);
    dev_add_pack(&tap);
    local_bh_disable();
    int taken = 0;
    for (int i = 0; i < 1100; ++i)
      taken += netif_rx(arrival(dev, ethernet(kPeer, kBoard, kExperimental, {}))) == NET_RX_SUCCESS;
    EXPECT_EQ(trail, "");
    local_bh_enable();
    msleep(10);
    EXPECT_EQ(taken, 1001);
    EXPECT_EQ(trail.size(), 2 * 1001);
    EXPECT_TRUE(trail.starts_with("tptp"));
    rtnl_link_stats64 stats{};
    EXPECT_EQ(dev_get_stats(dev, &stats)->rx_dropped, 99);
  });
}

TEST(Napi, PollsUntilUnderBudgetAndOnceMoreForAMissedInterrupt) {
  on_board([] {
    static int waiting = 150;
    napi_struct napi{};
    netif_napi_add(add_device(), &napi, [](napi_struct* self, int budget) {
      const int done = std::min(waiting, budget);
      waiting -= done;
      trail += std::to_string(done) + " ";
      if (done == 22) napi_schedule(self);
      if (done < budget) trail += napi_complete_done(self, done) ? "done" : "again ";
      return done;
    });
    EXPECT_FALSE(napi_schedule(&napi)) << "it starts disabled";
    napi_enable(&napi);
    EXPECT_TRUE(napi_schedule(&napi));
    msleep(1);
    napi_disable(&napi);
    EXPECT_EQ(trail, "64 64 22 again 0 done");
  });
}

TEST(Napi, ReceivesAFrameThatIsAllInAPageAndDropsARunt) {
  on_board([] {
    napi_struct napi{};
    netif_napi_add(add_device(), &napi, nullptr);
    packet_type protocol{.type = cpu_to_be16(kExperimental),
                         .func = [](sk_buff* skb, net_device*, packet_type*, net_device*) {
                           return trail += std::to_string(skb->len), consume_skb(skb), 0;
                         }};
    dev_add_pack(&protocol);
    const Frame frame = ethernet(kPeer, kBoard, kExperimental, Frame(100));
    page* buffer = alloc_page(GFP_KERNEL);
    std::ranges::copy(frame, static_cast<u8*>(page_address(buffer)));
    page_ref_add(buffer, 3);
    const auto add = [&](int size) {
      skb_add_rx_frag(napi_get_frags(&napi), 0, buffer, 0, size, PAGE_SIZE);
    };
    local_bh_disable();
    add(ETH_HLEN + 100);
    EXPECT_EQ(napi_gro_frags(&napi), GRO_NORMAL);
    add(ETH_HLEN - 1);
    EXPECT_EQ(napi_gro_frags(&napi), GRO_CONSUMED);
    local_bh_enable();
    add(ETH_HLEN);
    netif_napi_del(&napi);
    EXPECT_EQ(trail, "100");
    EXPECT_EQ(page_count(buffer), 1);
  });
}

TEST(Phy, AFixedLinkComesUpInItsStatedMode) {
  const Workspace work;
  const fs::path overlay = work.write("link.dtso", R"(/dts-v1/; /plugin/;
    &{/} { mac { phy-mode = "rgmii-id"; fixed-link { speed = <1000>; full-duplex; }; }; };)");
  on_board({.options = {.overlays = {overlay}}}, [] {
    net_device* dev = add_device();
    device_node* node = of_find_node_by_path("/mac");
    phy_device* phy = of_phy_get_and_connect(
        dev, node, [](net_device* changed) { phy_print_status(changed->phydev); });
    ASSERT_NE(phy, nullptr);
    EXPECT_TRUE(phy_interface_is_rgmii(phy));
    phy_start(phy);
    msleep(1);
    EXPECT_TRUE(contains(kernel_log(), "eth1: Link is Up - 1Gbps/Full"));
    phy_disconnect(phy);
    EXPECT_FALSE(netif_carrier_ok(dev));
    of_phy_deregister_fixed_link(node);
    EXPECT_EQ(of_phy_find_device(node), nullptr);
  });
}

TEST(Ptp, EventMessagesAreRecognised) {
  on_board([] {
    Frame sync(44);
    sync[1] = 2;
    sync[31] = 77;
    sk_buff* skb = packet(nullptr, with_vlan_tag(udp(319, 319, sync), 1));
    skb_reset_mac_header(skb);
    const unsigned type = ptp_classify_raw(skb);
    EXPECT_EQ(type, PTP_CLASS_V2 | PTP_CLASS_IPV4 | PTP_CLASS_VLAN);
    EXPECT_EQ(be16_to_cpu(ptp_parse_header(skb, type)->sequence_id), 77);
    EXPECT_TRUE(ptp_msg_is_sync(skb, type));
    EXPECT_EQ(ptp_classify_raw(packet(nullptr, ethernet(kPeer, kBoard, ETH_P_1588, sync))),
              PTP_CLASS_V2 | PTP_CLASS_L2);
    EXPECT_EQ(ptp_classify_raw(packet(nullptr, udp(320, 320, sync))), PTP_CLASS_NONE);
  });
}

}  // namespace
}  // namespace drydock::test
