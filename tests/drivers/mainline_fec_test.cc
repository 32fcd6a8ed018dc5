// What mainline's FEC driver does that ours does not.
#include "drivers/frameworks/frameworks.h"
#include "kernel/model/model.h"
#include "kernel/sched/scheduler.h"
#include "kernel/time/time.h"
#include "linux/io.h"
#include "linux/pm_runtime.h"
#include "linux/ptp_clock_kernel.h"
#include "net/tso.h"
#include "tests/support/host.h"
#include "tools/testing/board.h"
#include "tools/testing/peer.h"

namespace drydock::test {
namespace {

class MainlineFec : public MainlineTest {
 protected:
  static fs::path module() {
    const fs::path folder = "drivers/net/ethernet/freescale";
    return build_mainline("fec", {folder / "fec_main.c", folder / "fec_ptp.c"});
  }
  static void with_link(const std::function<void(Peer&)>& body, bool checks = true) {
    on_board({.options = {.modules = {module()}, .checks = checks}}, [&] {
      Peer peer;
      body(peer);
    });
  }
};

// A TCP packet whose headers are in the head and whose payload is in fragments of these sizes.
sk_buff* tcp_packet(net_device& dev, const Frame& payload, const std::vector<unsigned>& fragments) {
  const Frame tcp =
      big_endian(1 << 16 | 2, 4) + big_endian(1000, 4) + Frame(4) + Frame{0x50, 0x19} + Frame(6);
  const Frame headers = ipv4(kBoard, kPeer, IPPROTO_TCP, tcp + payload);
  sk_buff* skb = netdev_alloc_skb(&dev, 54);
  skb_put_data(skb, headers.data(), 54);
  skb->protocol = cpu_to_be16(ETH_P_IP);
  skb_set_network_header(skb, 14);
  skb_set_transport_header(skb, 34);
  skb->ip_summed = CHECKSUM_PARTIAL;
  skb->csum_start = skb->transport_header;
  skb->csum_offset = offsetof(tcphdr, check);
  for (const unsigned size : fragments) {
    page* fragment = alloc_page(GFP_KERNEL);
    std::copy_n(&payload[skb->data_len], size, static_cast<u8*>(page_address(fragment)));
    skb_add_rx_frag(skb, skb_shinfo(skb)->nr_frags, fragment, 0, size, PAGE_SIZE);
  }
  return skb;
}

Frame counting(size_t size) {
  Frame bytes(size);
  for (size_t i = 0; i < size; ++i) bytes[i] = i % 251;
  return bytes;
}

TEST_F(MainlineFec, GathersFragments) {
  with_link([](Peer& peer) {
    dev_queue_xmit(tcp_packet(peer.dev(), counting(1000), {1, 600, 399}));
    const std::vector<Frame> sent = peer.exchange();
    ASSERT_EQ(sent.size(), 1);
    EXPECT_TRUE(checksums_are_good(sent[0]));
    EXPECT_EQ(Frame(sent[0].begin() + 54, sent[0].end()), counting(1000));
  });
}

// With the checks off, because this path hands descriptors over with no barrier.
TEST_F(MainlineFec, CutsALongTcpPacketIntoSegments) {
  with_link(
      [](Peer& peer) {
        sk_buff* skb = tcp_packet(peer.dev(), counting(5000), {2048, 2952});
        skb_shinfo(skb)->gso_size = 1400;
        skb_shinfo(skb)->gso_segs = 4;
        skb_shinfo(skb)->gso_type = SKB_GSO_TCPV4;
        dev_queue_xmit(skb);
        Frame joined;
        for (const Frame& segment : peer.exchange()) {
          EXPECT_TRUE(checksums_are_good(segment));
          EXPECT_EQ(word_at(segment, 40), 1000 + joined.size());
          joined.insert(joined.end(), segment.begin() + 54, segment.end());
          EXPECT_EQ(segment[47], joined.size() == 5000 ? 0x19 : 0x10)
              << "only the last has PSH and FIN";
        }
        EXPECT_EQ(joined, counting(5000));
      },
      false);
}

TEST_F(MainlineFec, GatesItsClockWhenIdle) {
  on_board({.options = {.modules = {module()}}}, [] {
    const void* gates = ioremap(0x020c'4074, 4);
    sleep_for(1s);
    EXPECT_EQ(readl(gates) >> 4 & 3, 0);
    const Peer peer;
    EXPECT_EQ(readl(gates) >> 4 & 3, 3);
    EXPECT_TRUE(pm_runtime_active(peer.dev().dev.parent));
  });
}

TEST_F(MainlineFec, ShowsTheHardwaresCountersThroughEthtool) {
  with_link([](Peer& peer) {
    EXPECT_EQ(peer.ping(7, 300), 7);
    const ethtool_ops& ops = *peer.dev().ethtool_ops;
    const size_t count = ops.get_sset_count(&peer.dev(), ETH_SS_STATS);
    std::vector<std::array<char, ETH_GSTRING_LEN>> names(count);
    std::vector<u64> values(count);
    ops.get_strings(&peer.dev(), ETH_SS_STATS, reinterpret_cast<u8*>(names.data()));
    ops.get_ethtool_stats(&peer.dev(), nullptr, values.data());
    std::map<std::string, u64> stats;
    for (size_t i = 0; i < count; ++i) stats[names[i].data()] = values[i];
    EXPECT_EQ(stats["rx_256to511byte"], 7);
    EXPECT_EQ(stats["tx_256to511byte"], 7);
    EXPECT_EQ(stats["tx_broadcast"], 1);
  });
}

TEST_F(MainlineFec, KeepsPtpTimeAndPulsesOnceASecond) {
  with_link([](Peer&) {
    ptp_clock_info& clock = *find_ptp_clock(0);
    timespec64 time{100, 0};
    ASSERT_EQ(clock.settime64(&clock, &time), 0);
    ASSERT_EQ(clock.adjfine(&clock, 100L << 16), 0);
    ptp_clock_request pulses{.type = ptp_clock_request::PTP_CLK_REQ_PPS};
    ASSERT_EQ(clock.enable(&clock, &pulses, 1), 0);
    sleep_for(10500ms);
    ASSERT_EQ(clock.gettime64(&clock, &time), 0);
    EXPECT_NEAR(timespec64_to_ns(&time), 110'501'050'000, 20'000) << "100 parts per million fast";
    int seen = 0;
    for (struct ptp_clock_event event{}; take_ptp_event(0, event);)
      seen += event.type == PTP_CLOCK_PPS;
    EXPECT_EQ(seen, 9) << "the driver leaves out the first";
  });
}

TEST_F(MainlineFec, WakesTheSystemOnAMagicPacket) {
  with_link([](Peer& peer) {
    ethtool_wolinfo wanted{.wolopts = WAKE_MAGIC};
    ASSERT_EQ(peer.dev().ethtool_ops->set_wol(&peer.dev(), &wanted), 0);
    Frame payload(6, 0xff);
    for (int i = 0; i < 16; ++i)
      payload.insert(payload.end(), kBoard.mac.begin(), kBoard.mac.end());
    const Frame magic = udp(9, 9, payload);
    wake_up_process(create_task("sender", [&] {
      sleep_for(3s);
      peer.exchange({magic});
    }));
    const Time start = now();
    EXPECT_EQ(suspend_system(60s), 0);
    EXPECT_NEAR((now() - start) / 1ms, 3000, 200);
    EXPECT_TRUE(wait_for_link(peer.dev()));
    EXPECT_EQ(peer.ping(), 1);
  });
}

TEST_F(MainlineFec, StopsAtABreakpointInGdb) {
  const Workspace work;
  work.write("in.pcap", pcap_file(back_to_back({echo_request(1)})));
  const ProcessResult gdb = run_process({"gdb",
                                         "-batch",
                                         "-nx",
                                         "-ex",
                                         "set breakpoint pending on",
                                         "-ex",
                                         "handle SIGSEGV nostop noprint",
                                         "-ex",
                                         "break fec_enet_start_xmit",
                                         "-ex",
                                         "run",
                                         "-ex",
                                         "backtrace",
                                         "-ex",
                                         "print skb->dev->name",
                                         "--args",
                                         program(),
                                         "replay",
                                         "in.pcap",
                                         "-m",
                                         module()},
                                        work.path());
  EXPECT_TRUE(contains(gdb.output, "#0  fec_enet_start_xmit (skb=")) << gdb.errors;
  EXPECT_TRUE(contains(gdb.output, "dev_queue_xmit ("));
  EXPECT_TRUE(contains(gdb.output, "= \"eth0"));
}

}  // namespace
}  // namespace drydock::test
