// The conversations in a capture, held with the live stack.
#include "tests/replay/captures.h"

namespace drydock::test {
namespace {

// A connection in which each side sends this many segments, and the other acknowledges each.
Recording bulk(int segments) {
  Recording talk;
  talk.add(true, kSyn);
  talk.add(false, kSyn | kAck);
  for (const bool from_client : {true, false}) {
    for (int i = 0; i < segments; ++i) {
      talk.add(from_client, kAck, 1000);
      talk.add(!from_client, kAck);
    }
  }
  talk.add(true, kAck | kFin);
  talk.add(false, kAck | kFin);
  talk.add(true, kAck);
  return talk;
}

// The board as the server, and as the client.
const std::array<Arguments, 2> kRoles{{{"--compare"}, {"--compare", "--ip", "192.0.2.1"}}};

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

TEST_F(Captures, ASuperFrameMayBeTooLongForItsLengthField) {
  Recording talk;
  Frame& request = talk.converse(150'000, 10).frames[2];
  request[16] = request[17] = 0;
  EXPECT_EQ(replay(talk.frames, kRoles[1]), 0) << said;
  EXPECT_TRUE(stream() == talk.said[1]);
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

TEST_F(Captures, AFlowWithoutItsHandshakeSaysSo) {
  Recording talk;
  replay({talk.converse(10, 10).frames[2]});
  EXPECT_TRUE(contains(said, "1  not played: its TCP flow has no handshake"));
  talk.frames.erase(talk.frames.begin());
  EXPECT_EQ(replay(talk.frames, {"--compare", "--ip", "198.51.100.9"}), 0) << said;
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

TEST_F(Captures, ZerosStandForSegmentsThatTheCaptureDropped) {
  Recording talk = bulk(100);
  for (const int dropped : {302, 222, 22, 12}) talk.frames.erase(talk.frames.begin() + dropped);
  for (const Arguments& role : kRoles) {
    EXPECT_EQ(replay(talk.frames, role), 0) << said;
    EXPECT_FALSE(contains(said, "stack: ")) << said;
    EXPECT_EQ(stream().size(), 100'000);
    EXPECT_EQ(acknowledged(), talk.next[role == kRoles[0]]);
  }
}

TEST_F(Captures, OneDirectionIsEnoughForAClient) {
  Recording talk = bulk(20);
  std::erase_if(talk.frames, [](const Frame& frame) { return frame[0] == kPeer.mac[0]; });
  EXPECT_EQ(replay(talk.frames, kRoles[1]), 0) << said;
  EXPECT_TRUE(stream() == talk.said[1]);
  EXPECT_EQ(acknowledged(), talk.next[0]);
}

TEST_F(Captures, AnAcknowledgementMayBeRecordedBeforeItsData) {
  Recording talk = bulk(10);
  for (const int data : {6, 28}) std::swap(talk.frames[data], talk.frames[data + 1]);
  for (const bool is_client : {false, true}) {
    EXPECT_EQ(replay(talk.frames, kRoles[is_client]), 0) << said;
    EXPECT_FALSE(contains(said, "stack: ")) << said;
    EXPECT_TRUE(stream() == talk.said[is_client]);
  }
}

TEST_F(Captures, WhatWasInFlightIsSentBeforeAResetOrTheEnd) {
  Recording talk;
  talk.add(true, kSyn);
  talk.add(false, kSyn | kAck);
  talk.add(true, kAck);
  talk.add(false, kAck, 50'000);
  const Frame in_flight = talk.said[0];
  EXPECT_EQ(replay(talk.frames, {"--compare"}), 0) << said;
  EXPECT_TRUE(stream() == in_flight);
  EXPECT_EQ(replay(talk.frames, {"--compare", "--loop", "2"}), 0) << said;
  talk.add(true, kRst);
  talk.add(false, kAck, 1000);
  EXPECT_EQ(replay(talk.frames, {"--compare", "--loop", "2"}), 0) << said;
  EXPECT_TRUE(stream() == in_flight + in_flight);
}

TEST_F(Captures, APortOpensAndClosesWhenTheRecordedOneDid) {
  Recording talk;
  for (const bool is_open : {false, true, false, true}) {
    ++talk.port;
    talk.next[0] = is_open ? 7000 : 0;
    if (is_open) {
      talk.converse(10, 10);
    } else {
      talk.add(true, kSyn);
      talk.add(false, kRst | kAck);
    }
  }
  EXPECT_EQ(replay(talk.frames, {"--compare"}), 0) << said;
  EXPECT_TRUE(contains(said, "2  stack: NO_SOCKET"));
}

TEST_F(Captures, DataMayComeWithASynAndASynMayBeRepeatedLate) {
  Recording talk;
  talk.add(true, kSyn, 100);
  talk.add(false, kSyn | kAck);
  talk.frames.push_back(talk.frames[0]);
  talk.add(true, kAck | kFin);
  talk.add(false, kAck | kFin, 50);
  talk.add(true, kAck);
  for (const bool is_client : {false, true}) {
    EXPECT_EQ(replay(talk.frames, kRoles[is_client]), 0) << said;
    EXPECT_TRUE(stream() == talk.said[is_client]);
    EXPECT_EQ(acknowledged(), talk.next[!is_client]);
  }
}

TEST_F(Captures, AClientMayHaveTwoConnectionsFromOnePort) {
  Recording first;
  Recording second{.service = 81};
  first.converse(10, 10);
  second.converse(20, 20);
  first.frames.insert(first.frames.begin() + 2, second.frames.begin(), second.frames.end());
  EXPECT_EQ(replay(first.frames, kRoles[1]), 0) << said;
  EXPECT_EQ(stream().size(), 30);
}

TEST_F(Captures, AConversationSurvivesEveryFaultOfTheWire) {
  Recording talk = bulk(100);
  Recording reused{.port = 1000};
  for (int i = 0; i < 10; ++i) reused.converse(10, 10);
  talk.frames.insert(talk.frames.begin(), reused.frames.begin(), reused.frames.end());
  for (const char* seed : {"1", "2", "3"}) {
    for (const bool is_client : {false, true}) {
      EXPECT_EQ(
          replay(talk.frames, kRoles[is_client] + Arguments{"--seed", seed, "--loss", "8",
                                                            "--reorder", "5", "--duplicate", "5",
                                                            "--corrupt", "2", "--delay", "1"}),
          0)
          << said;
      EXPECT_TRUE(contains(said, "wire: lost"));
      EXPECT_EQ(acknowledged(), talk.next[!is_client]) << seed;
    }
  }
}

TEST_F(Captures, TheBoardSpeaksForEveryServerBehindARouter) {
  Recording talk;
  talk.converse(10, 100);
  talk.server.ip = {203, 0, 113, 7};
  talk.converse(10, 100);
  talk.server.ip = {8, 8, 8, 8};
  talk.frames.push_back(udp(1000, 53, Frame(5), kPeer, talk.server));
  talk.frames.push_back(udp(53, 1000, Frame(9), talk.server, kPeer));
  EXPECT_EQ(replay(talk.frames, {"--compare"}), 0) << said;
  EXPECT_TRUE(contains(said, "9  delivered"));
  EXPECT_TRUE(stream() == talk.said[0]);
}

TEST_F(Captures, LongDatagramsGoInFragmentsAndBurstsAtLineRate) {
  std::vector<Frame> frames{udp(1000, 53, Frame(4000, 1)),
                            udp(53, 1000, Frame(9000, 2), kBoard, kPeer)};
  frames.insert(frames.end(), 2000, udp(53, 1000, Frame(100), kBoard, kPeer));
  EXPECT_EQ(replay(frames, {"--compare", "--pcap", "wire.pcap"}), 0) << said;
  EXPECT_TRUE(contains(said, "2  cut to the MTU"));
  EXPECT_TRUE(contains(said, "1  delivered"));
  EXPECT_EQ(parse_pcap(read_file(work / "out.pcap")).size(), 1 + 7 + 2000) << "with one for ARP";
  // That recording has real fragments.
  EXPECT_EQ(replay(read_file(work / "wire.pcap"), {"--compare"}), 0) << said;
  EXPECT_EQ(parse_pcap(read_file(work / "out.pcap")).size(), 1 + 7 + 2000);
}

TEST_F(Captures, WhoeverAnswersAQuestionToAllIsTheBoard) {
  constexpr std::array<uint8_t, 6> kAll{0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
  const Host server{{6, 0, 0, 0, 0, 9}, {192, 0, 7, 9}};
  for (const Host& many : {Host{kAll, {255, 255, 255, 255}}, Host{kAll, {192, 0, 255, 255}},
                           Host{{1, 0, 0x5e, 0, 0, 251}, {224, 0, 0, 251}}}) {
    EXPECT_EQ(replay({udp(68, 67, Frame(5), kPeer, many), udp(67, 68, Frame(9), server, kPeer)},
                     {"--compare"}),
              0)
        << said;
    EXPECT_TRUE(contains(said, "was 192.0.7.9/"));
    EXPECT_TRUE(contains(said, "1  delivered"));
  }
}

TEST_F(Captures, TheRecordedHostsPingsAreRepeated) {
  const Frame request = echo_request(1, 64, kBoard, kPeer);
  const Frame reply = icmp(kPeer, kBoard, 0, tail(request, 38));
  EXPECT_EQ(replay({request, reply}, {"--ip", "192.0.2.2"}), 0);
  EXPECT_TRUE(contains(said, "1  delivered"));
  EXPECT_EQ(ip_payload(parse_pcap(read_file(work / "out.pcap")).back().bytes), ip_payload(request));
}

}  // namespace
}  // namespace drydock::test
