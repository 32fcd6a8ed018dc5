// Captures as people have them, and the conversations in them.
#include <algorithm>

#include "tests/support/host.h"
#include "tools/testing/frames.h"

namespace drydock::test {
namespace {

enum : uint8_t { kFin = 1, kSyn = 2, kRst = 4, kAck = 16 };

Frame tail(const Frame& frame, size_t from) {
  return {frame.data() + from, frame.data() + frame.size()};
}
std::string text_of(const Frame& bytes) { return {bytes.begin(), bytes.end()}; }

// Records both sides of a TCP connection between a client and port 80.
struct Recording {
  void add(bool from_client, uint8_t flags, size_t size = 0) {
    const Host& from = from_client ? client : server;
    const Host& to = from_client ? server : client;
    Frame payload(size);
    for (uint8_t& byte : payload)
      byte = said[from_client].emplace_back(said[from_client].size() % 251);
    Frame segment = big_endian(from_client ? port << 16 | 80 : 80 << 16 | port, 4) +
                    big_endian(next[from_client], 4) +
                    big_endian(flags & kAck ? next[!from_client] : 0, 4) +
                    Frame{0x50, flags, 0xff, 0xff, 0, 0, 0, 0} + payload;
    const Frame pseudo_header = Frame(from.ip.begin(), from.ip.end()) +
                                Frame(to.ip.begin(), to.ip.end()) + big_endian(6, 2) +
                                big_endian(segment.size(), 2);
    const uint16_t sum =
        offloaded ? ~internet_checksum(pseudo_header) : internet_checksum(pseudo_header + segment);
    std::ranges::copy(big_endian(sum, 2), &segment[16]);
    frames.push_back(ipv4(from, to, 6, segment));
    next[from_client] += size + !!(flags & (kSyn | kFin));
  }

  Recording& converse(size_t request, size_t response) {
    add(true, kSyn);
    add(false, kSyn | kAck);
    add(true, kAck, request);
    add(false, kAck, response);
    add(true, kAck | kFin);
    add(false, kAck | kFin);
    add(true, kAck);
    return *this;
  }

  Host client = kPeer;
  Host server{{6, 0, 0, 0, 0, 9}, {198, 51, 100, 9}};
  bool offloaded = false;
  uint32_t port = 40'000;
  std::array<uint32_t, 2> next{0xffff'ff00, 7000};
  std::array<Frame, 2> said;
  std::vector<Frame> frames;
};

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

class Captures : public testing::Test {
 protected:
  int replay(const std::string& file, const Arguments& options = {}) {
    work.write("in", file);
    const ProcessResult result =
        work.drydock(Arguments{"replay", "in", "-o", "out.pcap"} + options);
    said = result.output + result.errors;
    return result.status;
  }
  int replay(const std::vector<Frame>& frames, const Arguments& options = {}, uint32_t link = 1) {
    return replay(pcap_file(back_to_back(frames), link), options);
  }

  // The payload of the board's TCP segments. It is empty if any was a reset.
  Frame stream() const {
    Frame all;
    for (const auto& [time, frame] : parse_pcap(read_file(work / "out.pcap"))) {
      if (word_at(frame, 12) != 0x0800 || frame[23] != 6) continue;
      const Frame segment = ip_payload(frame);
      if (segment[13] & kRst || !checksums_are_good(frame)) return {};
      all = all + tail(segment, (segment[12] >> 4) * size_t{4});
    }
    return all;
  }

  Workspace work;
  std::string said;
};

TEST_F(Captures, TheBoardServesARecordedConversationOrIsItsClient) {
  Recording talk{.offloaded = true};
  talk.converse(20'000, 60'000);
  EXPECT_EQ(replay(talk.frames, {"--compare"}), 0) << said;
  EXPECT_TRUE(contains(said, "198.51.100.9/24"));
  EXPECT_TRUE(contains(said, "2  cut to the MTU"));
  EXPECT_TRUE(contains(said, "7  offloaded checksum completed"));
  EXPECT_TRUE(contains(said, "4  delivered"));
  EXPECT_TRUE(stream() == talk.said[0]);
  EXPECT_EQ(replay(talk.frames, {"--compare", "--ip", "192.0.2.1"}), 0) << said;
  EXPECT_TRUE(stream() == talk.said[1]);
  EXPECT_EQ(replay(talk.frames, {"--compare", "--verbatim"}), 1);
  EXPECT_TRUE(contains(said, "stack: TCP_CSUM"));
}

TEST_F(Captures, AConversationCanBeRepeatedAndOutnumberEveryTable) {
  Recording talk;
  talk.converse(10, 100);
  for (const char* host : {"198.51.100.9", "192.0.2.1"}) {
    EXPECT_EQ(replay(talk.frames, {"--compare", "--loop", "3", "--ip", host}), 0) << said;
    EXPECT_EQ(stream().size(), host[2] == '8' ? 300 : 30);
  }
  for (talk.port = 1000; talk.port < 10'999; ++talk.port) talk.converse(10, 100);
  EXPECT_EQ(replay(talk.frames, {"--compare"}), 0) << said.substr(0, 1000);
  EXPECT_TRUE(contains(said, "40000  delivered"));
}

TEST_F(Captures, ALoopbackConversationMovesOntoTheWire) {
  const Host local{{}, {127, 0, 0, 1}};
  Recording talk{.client = local, .server = local, .offloaded = true};
  EXPECT_EQ(replay(talk.converse(10, 3000).frames, {"--compare"}), 0) << said;
  EXPECT_TRUE(stream() == talk.said[0]);
}

TEST_F(Captures, AFlowWithoutItsHandshakeSaysSo) {
  Recording talk;
  replay({talk.converse(10, 10).frames[2]});
  EXPECT_TRUE(contains(said, "1  not played: its TCP flow has no handshake"));
}

TEST_F(Captures, DatagramsAreAnsweredAndDifferencesNamed) {
  std::vector<Frame> frames{udp(1000, 53, Frame(5, 1)), udp(53, 1000, Frame(9, 2), kBoard, kPeer)};
  for (Frame& frame : frames) frame = with_vlan_tag(frame, 7);
  EXPECT_EQ(replay(frames, {"--compare"}), 0) << said;
  EXPECT_TRUE(contains(said, "in VLAN 7"));
  frames.push_back(with_vlan_tag(echo_request(1), 7));
  EXPECT_EQ(replay(frames, {"--compare"}), 1);
  EXPECT_TRUE(contains(said, "Echo replies to 192.0.2.1: the capture has nothing"));
  EXPECT_EQ(replay(frames, {"--compare", "--filter", "vlan and udp"}), 0) << said;
  EXPECT_TRUE(contains(said, "1  not played: filtered out"));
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
