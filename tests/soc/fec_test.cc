// The MAC and its PHY at register level, in the modes that no driver in the other tests uses.
#include <zlib.h>

#include "soc/ethernet.h"
#include "tests/soc/bench.h"
#include "tools/testing/frames.h"

namespace drydock::test {
namespace {

class Mac : public Bench, soc::EthernetPort {
 protected:
  static constexpr uint32_t kFec = 0x020b'4000;
  static constexpr uint32_t kEir = kFec + 0x004, kRdar = kFec + 0x010, kTdar = kFec + 0x014,
                            kEcr = kFec + 0x024, kRcr = kFec + 0x084;
  static constexpr uint32_t kRxRing = 0x8000'0000, kTxRing = 0x8000'1000, kBuffers = 0x8001'0000;
  static constexpr uint32_t kOwned = 0x8000'0000, kWrap = 0x2000'0000, kLast = 0x0800'0000,
                            kAppendCrc = 0x0400'0000;
  static constexpr uint32_t kRxFrame = 1 << 25, kEnable = 2, kEnhanced = 0x10,
                            kLittleEndian = 0x100;

  Mac() {
    board.dram().set_cache_bypass({soc::PhysAddr(kRxRing), 1 << 20}, true);
    wire.plug(soc::Wire::kFar, this);
    wait(2s);
    write(kRcr, 1518 << 16 | 0x104);
    write(kFec + 0x0e4, 0x0200'0000);
    write(kFec + 0x0e8, 0x0002'0000);
    write(kFec + 0x064, 0);
    write(kFec + 0x144, 0x100);
    write(kFec + 0x180, kRxRing);
    write(kFec + 0x184, kTxRing);
    write(kFec + 0x188, 256);
    write(kEcr, kEnable | kLittleEndian);
  }

  static uint8_t* memory(uint32_t address) { return soc::Dram::uncached(soc::PhysAddr(address)); }
  static uint32_t& word(uint32_t address) { return *reinterpret_cast<uint32_t*>(memory(address)); }

  void give_rx_buffers(uint32_t count, uint32_t stride = 8) {
    for (uint32_t i = 0; i < count; ++i) {
      word(kRxRing + i * stride) = kOwned | (i == count - 1 ? kWrap : 0);
      word(kRxRing + i * stride + 4) = kBuffers + 256 * i;
      if (stride > 8) word(kRxRing + i * stride + 8) = 1 << 23;
    }
    write(kRdar, 0);
  }

  std::string deliver(const Frame& frame) {
    wire.send(soc::Wire::kFar, frame);
    while (wire.lane(soc::Wire::kFar).busy()) board.clock().fire_next();
    return last_refusal;
  }

  void queue(uint32_t descriptor, const Frame& bytes, uint32_t flags) {
    const uint32_t buffer = kBuffers + 0x8000 + (descriptor - kTxRing) * 256;
    std::ranges::copy(bytes, memory(buffer));
    word(descriptor + 4) = buffer;
    word(descriptor) = kOwned | flags | bytes.size();
    write(kTdar, 0);
  }

  uint32_t mdio(uint32_t reg, int value = -1, uint32_t phy = 1) {
    write(kFec + 0x044, 13 << 1);
    write(kEir, 1 << 23);
    write(kFec + 0x040, (value < 0 ? 0x6002'0000 : 0x5002'0000 | value) | phy << 23 | reg << 18);
    EXPECT_FALSE(read(kEir) & 1 << 23);
    wait(28us);
    EXPECT_TRUE(read(kEir) & 1 << 23);
    return read(kFec + 0x040) & 0xffff;
  }

  soc::Refusal receive(soc::Bytes frame) override {
    arrived.push_back(
        {static_cast<uint64_t>(board.clock().now().count()), {frame.begin(), frame.end()}});
    return {};
  }
  void sent(soc::Refusal refusal) override { last_refusal = refusal; }

  soc::Wire& wire = model<soc::EthernetInterface>("ethernet0").wire();
  std::vector<TimedFrame> arrived;
  std::string last_refusal;
};

TEST_F(Mac, SpreadsAFrameAndItsFcsOverLegacyDescriptors) {
  give_rx_buffers(4);
  const Frame frame = echo_request(1, 600);
  const Time start = board.clock().now();
  EXPECT_EQ(deliver(frame), "");
  EXPECT_EQ(board.clock().now() - start, (8 + 600 + 4) * 80ns);
  EXPECT_EQ(word(kRxRing), 256);
  EXPECT_EQ(word(kRxRing + 16), kLast | 604);
  EXPECT_EQ(Frame(memory(kBuffers), memory(kBuffers + 600)), frame);
  EXPECT_EQ(word(kBuffers + 600), crc32(0, frame.data(), frame.size()));
  EXPECT_TRUE(read(kEir) & kRxFrame);
}

TEST_F(Mac, DropsAndCountsWhatItHasNoDescriptorFor) {
  give_rx_buffers(1);
  EXPECT_EQ(deliver(echo_request(1)), "");
  EXPECT_EQ(read(kRdar), 0);
  word(kRxRing) = kOwned | kWrap;
  EXPECT_EQ(deliver(echo_request(2)), "MAC: no empty receive descriptor")
      << "there was no doorbell";
  EXPECT_EQ(read(kFec + 0x2d8), 1);
  EXPECT_EQ(read(kFec + 0x2ac), 2) << "frames of 65 to 127 bytes";
  write(kRdar, 0);
  EXPECT_EQ(deliver(echo_request(3)), "");
}

TEST_F(Mac, ReadsBigEndianDescriptorsUntilToldOtherwise) {
  write(kEcr, kEnable);
  word(kRxRing) = __builtin_bswap32(kOwned | kWrap);
  word(kRxRing + 4) = __builtin_bswap32(kBuffers);
  write(kRdar, 0);
  EXPECT_EQ(deliver(echo_request(1)), "");
  EXPECT_EQ(__builtin_bswap32(word(kRxRing)), kWrap | kLast | 68);
}

TEST_F(Mac, ReportsChecksumsAndVlansInEnhancedDescriptors) {
  write(kEcr, kEnable | kLittleEndian | kEnhanced);
  give_rx_buffers(8, 32);
  Frame bad_payload = udp(1, 2, Frame(30));
  Frame bad_header = bad_payload;
  bad_payload.back() ^= 1;
  bad_header[22] ^= 1;
  uint32_t descriptor = kRxRing;
  for (const auto& [frame, status] :
       std::vector<std::pair<Frame, uint32_t>>{{echo_request(1), 0},
                                               {with_vlan_tag(echo_request(1), 5), 0x04},
                                               {bad_payload, 0x10},
                                               {bad_header, 0x30},
                                               {arp(kPeer, kBoard, true), 0x30}}) {
    EXPECT_EQ(deliver(frame), "");
    EXPECT_EQ(word(descriptor + 8) & 0xff, status);
    descriptor += 32;
  }
  write(kFec + 0x1c4, 6);
  EXPECT_EQ(deliver(bad_payload), "MAC: bad TCP, UDP or ICMP checksum");
  EXPECT_EQ(deliver(bad_header), "MAC: bad IP header checksum");
}

TEST_F(Mac, CoalescesByCountAndByTime) {
  give_rx_buffers(8);
  write(kFec + 0x100, 0xc000'0000 | 3 << 20 | 2062);  // Three frames or 1 ms.
  for (const bool expected : {false, false, true}) {
    deliver(echo_request(1));
    EXPECT_EQ((read(kEir) & kRxFrame) != 0, expected);
  }
  write(kEir, kRxFrame);
  deliver(echo_request(1));
  wait(990us);
  EXPECT_FALSE(read(kEir) & kRxFrame);
  wait(10us);
  EXPECT_TRUE(read(kEir) & kRxFrame);
}

TEST_F(Mac, GathersPadsAndSendsAtLineRate) {
  queue(kTxRing, Frame(20, 1), 0);
  wait(1ms);
  EXPECT_TRUE(arrived.empty()) << "half a frame waits in the FIFO";
  queue(kTxRing + 8, Frame(10, 2), kLast | kAppendCrc);
  queue(kTxRing + 16, Frame(100, 3), kLast | kAppendCrc | kWrap);
  EXPECT_TRUE(word(kTxRing + 8) & kOwned);
  wait(1ms);
  ASSERT_EQ(arrived.size(), 2);
  EXPECT_EQ(arrived[0].bytes, Frame(20, 1) + Frame(10, 2) + Frame(30));
  EXPECT_EQ(arrived[1].nanoseconds - arrived[0].nanoseconds, (12 + 8 + 100 + 4) * 80);
  EXPECT_FALSE(word(kTxRing + 16) & kOwned);
  EXPECT_EQ(read(kTdar), 0);
}

TEST_F(Mac, HoldsBackForAPauseFrame) {
  write(kRcr, read(kRcr) | 0x20);
  EXPECT_EQ(deliver(ethernet(kPeer, {{1, 0x80, 0xc2, 0, 0, 1}, {}}, 0x8808,
                             big_endian(1 << 16 | 1000, 4))),
            "MAC: pause frame");
  queue(kTxRing, Frame(60), kLast | kAppendCrc);
  wait(5ms);
  EXPECT_TRUE(arrived.empty());
  wait(1ms);
  EXPECT_EQ(arrived.size(), 1);
}

TEST_F(Mac, StopsOnABusError) {
  word(kTxRing) = kOwned | kLast | 60;
  write(kTdar, 0);
  wait(1ms);
  EXPECT_TRUE(read(kEir) & 1 << 22);
  EXPECT_FALSE(read(kEcr) & kEnable);
}

TEST_F(Mac, PhyNegotiatesAndLatchesALoss) {
  EXPECT_EQ(mdio(2) << 16 | mdio(3), 0x0022'1560);
  EXPECT_EQ(mdio(2, -1, 7), 0xffff);
  EXPECT_EQ(mdio(1) & 0x24, 0x24);
  mdio(4, 0x0041);
  mdio(0, 0x1200);
  EXPECT_FALSE(wire.link_up());
  wait(2s);
  EXPECT_EQ(mdio(1) & 4, 0);
  EXPECT_EQ(mdio(1) & 4, 4);
  EXPECT_EQ(mdio(0x1e) & 7, 5) << "10 Mbit/s, full duplex";
  EXPECT_EQ(deliver(echo_request(1)), "MAC: speed differs from the PHY's");
}

TEST_F(Mac, PhyLoopsBack) {
  mdio(0, 0x6100);
  give_rx_buffers(1);
  queue(kTxRing, echo_request(1), kLast | kAppendCrc);
  wait(1ms);
  EXPECT_TRUE(arrived.empty());
  EXPECT_EQ(word(kRxRing) & 0xffff, 68);
}

TEST_F(Mac, PtpCounterSlewsAndWrapsAtItsPeriod) {
  const auto count = [this] {
    write(kFec + 0x400, read(kFec + 0x400) | 0x800);
    return read(kFec + 0x404);
  };
  write(kFec + 0x414, 41 << 8 | 40);
  write(kFec + 0x40c, 1U << 31);
  write(kFec + 0x400, 0x31);
  wait(1s);
  EXPECT_EQ(count(), 1'000'000'000);
  write(kFec + 0x410, 24);  // One more nanosecond in each microsecond.
  wait(2s);
  EXPECT_EQ(count(), 3'002'000'000 - (1U << 31));
  EXPECT_TRUE(read(kEir) & 1 << 15);
}

}  // namespace
}  // namespace drydock::test
