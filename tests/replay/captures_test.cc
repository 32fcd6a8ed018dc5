// Captures as people have them.
#include "tests/replay/captures.h"

namespace drydock::test {
namespace {

std::string text_of(const Frame& bytes) { return {bytes.begin(), bytes.end()}; }

// Writes pcapng in either byte order.
struct Pcapng {
  Frame number(uint64_t value, size_t size) const {
    Frame bytes = big_endian(value, size);
    if (!is_big) std::ranges::reverse(bytes);
    return bytes;
  }
  void block(uint32_t type, Frame body) {
    body.resize((body.size() + 3) / 4 * 4);
    file +=
        text_of(number(type, 4) + number(body.size() + 12, 4) + body + number(body.size() + 12, 4));
  }
  void section(bool big) {
    is_big = big;
    block(0x0a0d'0d0a, number(0x1a2b'3c4d, 4) + number(1, 2) + Frame(2) + Frame(8, 0xff));
  }
  void interface(uint16_t link, const Frame& options = {}) {
    block(1, number(link, 2) + Frame(6) + options);
  }
  void packet(uint32_t on, const Frame& bytes, size_t missing = 0) {
    block(6, number(on, 4) + Frame(8) + number(bytes.size(), 4) +
                 number(bytes.size() + missing, 4) + bytes);
  }

  bool is_big = false;
  std::string file;
};

TEST_F(Captures, ALoopbackConversationMovesOntoTheWire) {
  const Host local{{}, {127, 0, 0, 1}};
  Recording talk{.client = local, .server = local, .offloaded = true};
  EXPECT_EQ(replay(talk.converse(10, 3000).frames, {"--compare"}), 0) << said;
  EXPECT_TRUE(stream() == talk.said[0]);
}

TEST_F(Captures, EveryLinkTypeThatCarriesIpIsAnswered) {
  const Frame packet = tail(echo_request(1), 14);
  const Frame wifi = Frame{8, 1} + Frame(22) + Frame{0xaa, 0xaa, 3, 0, 0, 0, 8, 0};
  for (const auto& [link, header] :
       std::vector<std::pair<uint32_t, Frame>>{{0, {2, 0, 0, 0}},
                                               {108, {0, 0, 0, 2}},
                                               {101, {}},
                                               {228, {}},
                                               {113, Frame(14) + Frame{8, 0}},
                                               {276, Frame{8, 0} + Frame(18)},
                                               {105, wifi},
                                               {127, Frame{0, 0, 8, 0, 0, 0, 0, 0} + wifi}}) {
    EXPECT_EQ(replay({header + packet}, {}, link), 0) << link;
    EXPECT_TRUE(contains(said, "1  delivered")) << link;
  }
  EXPECT_EQ(replay({packet}, {}, 189), 2);
  EXPECT_TRUE(contains(said, "USB"));
}

TEST_F(Captures, PcapngMayMixSectionsLinksAndSnapshots) {
  Pcapng capture;
  for (const bool big : {false, true}) {
    capture.section(big);
    capture.interface(1);
    capture.interface(189);
    capture.interface(1, capture.number(13, 2) + capture.number(1, 2) + Frame{4});
    capture.block(0x4000'0bad, Frame(8));
    capture.packet(0, echo_request(1), 0);
    capture.packet(1, Frame(64));
    capture.packet(2, echo_request(2, 1514) + Frame(4));
    Frame cut = echo_request(3, 1000);
    cut.resize(96);
    capture.packet(0, cut, 904);
    capture.block(3, capture.number(64, 4) + echo_request(4));
  }
  work.write("whole", capture.file);
  for (const std::string& file :
       {capture.file, run_process({"gzip", "-c", work / "whole"}).output}) {
    EXPECT_EQ(replay(file), 0);
    for (const char* line :
         {"8  delivered", "2  not played: its link type", "2  FCS removed", "2  padded"})
      EXPECT_TRUE(contains(said, line));
  }
  EXPECT_EQ(replay(capture.file.substr(0, capture.file.size() - 10)), 2);
  EXPECT_TRUE(contains(said, "7  delivered"));
  EXPECT_TRUE(contains(said, "cannot read past frame 9"));
  EXPECT_EQ(
      replay(capture.file + text_of(big_endian(6, 4) + big_endian(0xffff'fff0, 4) + Frame(4))), 2);
  EXPECT_TRUE(contains(said, "a block's length is 4294967280"));
}

TEST_F(Captures, WiresharkShowsEachFramesFate) {
  Frame damaged = echo_request(2);
  damaged.back() ^= 1;
  work.write("in", pcap_file(back_to_back({echo_request(1), damaged})));
  work.drydock({"replay", "in", "-o", "out.pcapng"});
  EXPECT_EQ(run_process({"tshark", "-r", "out.pcapng", "-Y", "icmp", "-T", "fields", "-e",
                         "icmp.type", "-e", "frame.comment"},
                        work.path())
                .output,
            "8\tframe 1: delivered\n8\tframe 2: stack: ICMP_CSUM\n0\t\n");
}

}  // namespace
}  // namespace drydock::test
