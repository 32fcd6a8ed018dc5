// TCP's edge cases, as dialogues in virtual time. A line is a segment: its flags, then its sequence
// number, its length after a colon, and its acknowledgement. Both ends count from 0.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "net/tcp/connection.h"

namespace drydock::tcp {
namespace {

using Lines = std::vector<std::string>;
using Data = std::vector<uint8_t>;

// Both wrap within the first few segments.
constexpr Sequence kOurs{0xffff'fa00};
constexpr Sequence kTheirs{0xffff'fff0};
constexpr size_t kMss = 1000;

class Recorder : public Connection {
 public:
  using Connection::Connection;
  std::vector<std::pair<Segment, Data>> sent;

 private:
  void transmit(Segment& segment, size_t /*size*/, bool /*is_repeat*/) override {
    sent.emplace_back(segment, Data(segment.payload.begin(), segment.payload.end()));
  }
};

class Tcp : public testing::Test {
 protected:
  Segment segment(uint8_t flags, uint32_t sequence, uint32_t ack, size_t size = 0) const {
    return {.sequence = kTheirs + sequence,
            .ack = kOurs + ack,
            .flags = flags,
            .window = window,
            .mss = kMss,
            .sack_permitted = true,
            .payload = soc::Bytes(zeros).first(size)};
  }

  Lines output() {
    Lines lines;
    for (const auto& [each, data] : std::exchange(tcp.sent, {})) {
      std::string line =
          fmt::format("{}{}{}. {}", each.has(kSyn) ? "S" : "", each.has(kFin) ? "F" : "",
                      each.has(kRst) ? "R" : "", each.sequence - kOurs);
      if (!data.empty()) line += fmt::format(":{}", data.size());
      if (each.has(kAck)) line += fmt::format(" ack {}", each.ack - kTheirs);
      for (const Range& range : std::span(each.sacks).first(each.sack_count))
        line += fmt::format(" sack {}-{}", range.start - kTheirs, range.end - kTheirs);
      if (each.has(kAck) && !each.has(kRst) && !each.window) line += " closed";
      lines.push_back(line);
    }
    return lines;
  }

  Lines send(const Segment& given) {
    fate = tcp.receive(given);
    return output();
  }
  Lines send(uint8_t flags, uint32_t sequence, uint32_t ack, size_t size = 0) {
    return send(segment(flags, sequence, ack, size));
  }
  Lines write(size_t size) {
    tcp.write(soc::Bytes(zeros).first(size));
    return output();
  }
  Lines wait(Time span) {
    const Time end = clock.now() + span;
    for (; tcp.deadline() <= end; tcp.on_deadline()) clock.advance(tcp.deadline() - clock.now());
    clock.advance(end - clock.now());
    return output();
  }
  void open() {
    tcp.accept(segment(kSyn, 0, 0));
    EXPECT_EQ(output(), Lines{"S. 0 ack 1"});
    EXPECT_EQ(send(kAck, 1, 1), Lines{});
    EXPECT_EQ(tcp.state(), State::kOpen);
  }

  soc::Clock clock;
  Recorder tcp{clock, kOurs, kMss};
  uint16_t window = 60'000;
  skb_drop_reason fate{};
  const Data zeros = Data(60'000);
};

TEST_F(Tcp, RepeatsItsSynWithBackoffAndThenGivesUp) {
  tcp.connect();
  EXPECT_EQ(output(), Lines{"S. 0"});
  EXPECT_EQ(wait(999ms), Lines{});
  EXPECT_EQ(wait(1ms), Lines{"S. 0"});
  EXPECT_EQ(wait(125s).size(), 5);
  EXPECT_EQ(wait(1s), Lines{});
  EXPECT_EQ(tcp.error, ETIMEDOUT);
}

TEST_F(Tcp, OnlyTheRightAcknowledgementAnswersASyn) {
  tcp.connect();
  output();
  EXPECT_EQ(send(kSyn | kAck, 0, 7), Lines{"R. 7"});
  EXPECT_EQ(send(kRst | kAck, 0, 7), Lines{});
  EXPECT_EQ(tcp.state(), State::kSynSent);
  EXPECT_EQ(send(kRst | kAck, 0, 1), Lines{});
  EXPECT_EQ(tcp.error, ECONNREFUSED);
}

TEST_F(Tcp, OpensFromBothEndsAtOnce) {
  tcp.connect();
  output();
  EXPECT_EQ(send(kSyn, 0, 0), Lines{"S. 0 ack 1"});
  send(kSyn | kAck, 0, 1);
  EXPECT_EQ(write(10), Lines{". 1:10 ack 1"});
}

TEST_F(Tcp, DelaysAnAckButNotPastASecondSegment) {
  open();
  EXPECT_EQ(send(kAck, 1, 1, 1000), Lines{});
  EXPECT_EQ(send(kAck, 1001, 1, 1000), Lines{". 1 ack 2001"});
  tcp.consume(2000);
  EXPECT_EQ(send(kAck, 2001, 1, 10), Lines{});
  EXPECT_EQ(wait(39ms), Lines{});
  EXPECT_EQ(wait(1ms), Lines{". 1 ack 2011"});
}

TEST_F(Tcp, ReportsGapsWithTheLatestBlockFirst) {
  open();
  EXPECT_EQ(send(kAck | kFin, 301, 1, 100), Lines{". 1 ack 1 sack 301-401"});
  EXPECT_EQ(send(kAck, 101, 1, 100), Lines{". 1 ack 1 sack 101-201 sack 301-401"});
  EXPECT_EQ(send(kAck, 1, 1, 150), Lines{". 1 ack 201 sack 301-401"});
  EXPECT_EQ(send(kAck, 201, 1, 100), Lines{". 1 ack 402"});
  EXPECT_EQ(tcp.readable().size(), 400);
  EXPECT_TRUE(tcp.peer_has_finished());
}

TEST_F(Tcp, HoldsBackASecondSmallSegmentUnlessToldNotTo) {
  open();
  EXPECT_EQ(write(10), Lines{". 1:10 ack 1"});
  EXPECT_EQ(write(10), Lines{});
  EXPECT_EQ(write(10), Lines{});
  EXPECT_EQ(send(kAck, 1, 11), Lines{". 11:20 ack 1"});
  tcp.set_no_delay(true);
  EXPECT_EQ(write(10), Lines{". 31:10 ack 1"});
}

TEST_F(Tcp, RepeatsAfterThreeDuplicatesAndThenEachGap) {
  open();
  EXPECT_EQ(write(8000).size(), 8);
  Segment duplicate = segment(kAck, 1, 1);
  const auto report = [&](std::initializer_list<std::pair<uint32_t, uint32_t>> blocks) {
    duplicate.sack_count = 0;
    for (const auto& [start, end] : blocks)
      duplicate.sacks[duplicate.sack_count++] = {kOurs + start, kOurs + end};
    return send(duplicate);
  };
  EXPECT_EQ(report({{1001, 2001}}), Lines{});
  EXPECT_EQ(report({{1001, 3001}}), Lines{});
  EXPECT_EQ(report({{1001, 4001}}), Lines{". 1:1000 ack 1"});
  EXPECT_EQ(report({{5001, 8001}, {1001, 4001}}), Lines{". 4001:1000 ack 1"});
  EXPECT_EQ(send(kAck, 1, 8001), Lines{});
  EXPECT_EQ(write(20'000).size(), 7) << "CUBIC keeps 0.7 of the window";
}

TEST_F(Tcp, StartsAgainFromOneSegmentAfterATimeout) {
  open();
  write(3000);
  EXPECT_EQ(wait(200ms), Lines{". 1:1000 ack 1"});
  EXPECT_EQ(wait(399ms), Lines{});
  EXPECT_EQ(wait(1ms), Lines{". 1:1000 ack 1"});
  wait(20min);
  EXPECT_EQ(tcp.error, ETIMEDOUT);
}

TEST_F(Tcp, ProbesAClosedWindowForAsLongAsThePeerAnswers) {
  window = 0;
  open();
  EXPECT_EQ(write(100), Lines{});
  EXPECT_EQ(wait(200ms), Lines{". 0 ack 1"});
  for (int i = 0; i < 30; ++i) {
    send(kAck, 1, 1);
    EXPECT_FALSE(wait(2min).empty());
  }
  window = 50;
  EXPECT_EQ(send(kAck, 1, 1), Lines{". 1:50 ack 1"});
}

TEST_F(Tcp, ClosesItsWindowAndSaysWhenItOpens) {
  open();
  uint32_t next = 1;
  for (; fate == SKB_CONSUMED; next = 1 + tcp.readable().size()) send(kAck, next, 1, 1000);
  EXPECT_EQ(send(kAck, next, 1, 1), Lines{fmt::format(". 1 ack {} closed", next)});
  EXPECT_EQ(fate, SKB_DROP_REASON_TCP_ZEROWINDOW);
  tcp.consume(10);
  EXPECT_EQ(output(), Lines{});
  tcp.consume(5000);
  EXPECT_EQ(output(), Lines{fmt::format(". 1 ack {}", next)});
}

TEST_F(Tcp, ChallengesWhatABlindAttackerCouldSend) {
  open();
  for (const Segment& guess : {segment(kRst, 100, 0), segment(kSyn, 100, 0),
                               segment(kAck, 1, 500, 5), segment(kAck, 1, -100'000, 5)}) {
    EXPECT_EQ(send(guess), Lines{". 1 ack 1"});
    EXPECT_EQ(send(guess), Lines{}) << "challenges are limited";
    wait(1s);
  }
  EXPECT_TRUE(tcp.readable().empty());
  EXPECT_EQ(send(kRst, 1, 0), Lines{});
  EXPECT_EQ(tcp.error, ECONNRESET);
}

TEST_F(Tcp, RefusesASegmentWithAnOldTimestamp) {
  const auto stamped = [](Segment given, uint32_t value) {
    given.timestamps = {value, 0};
    return given;
  };
  tcp.accept(stamped(segment(kSyn, 0, 0), 500));
  send(stamped(segment(kAck, 1, 1), 600));
  send(stamped(segment(kAck, 1, 1, 10), 599));
  EXPECT_EQ(fate, SKB_DROP_REASON_TCP_RFC7323_PAWS);
  EXPECT_EQ(write(1000).front(), ". 1:988 ack 1");
}

TEST_F(Tcp, ReceivesAfterAHalfCloseAndThenWaitsAMinute) {
  open();
  tcp.finish();
  EXPECT_EQ(output(), Lines{"F. 1 ack 1"});
  EXPECT_EQ(send(kAck | kFin, 1, 2, 5), Lines{". 2 ack 7"});
  EXPECT_EQ(tcp.readable().size(), 5);
  wait(50s);
  EXPECT_EQ(send(kAck | kFin, 1, 2, 5), Lines{". 2 ack 7"});
  EXPECT_FALSE(tcp.yields_to(segment(kSyn, 3, 0)));
  EXPECT_TRUE(tcp.yields_to(segment(kSyn, 8, 0)));
  wait(59s);
  EXPECT_EQ(tcp.state(), State::kTimeWait);
  wait(1s);
  EXPECT_EQ(tcp.state(), State::kClosed);
  EXPECT_EQ(tcp.error, 0);
}

TEST_F(Tcp, ResetsRatherThanLoseDataInSilence) {
  open();
  send(kAck, 1, 1, 5);
  tcp.close();
  EXPECT_EQ(output(), Lines{"R. 1 ack 6"});
}

TEST_F(Tcp, KeepAliveNoticesADeadPeer) {
  open();
  tcp.set_keep_alive(true);
  EXPECT_EQ(wait(2h), Lines{". 0 ack 1"});
  send(kAck, 1, 1);
  EXPECT_EQ(wait(3h).size(), 9);
  EXPECT_EQ(tcp.error, ETIMEDOUT);
}

TEST_F(Tcp, SendsSmallerSegmentsWhenThePathAsks) {
  open();
  write(1000);
  tcp.on_path_error(kOurs + 5000, EMSGSIZE, 600);
  EXPECT_EQ(output(), Lines{});
  tcp.on_path_error(kOurs + 1, EMSGSIZE, 600);
  EXPECT_EQ(output(), (Lines{". 1:600 ack 1", ". 601:400 ack 1"}));
}

TEST(TcpSendBuffer, ShowsAnyRunOfWhatItHoldsAsItWrapsAndGrows) {
  std::mt19937 random(2);
  SendBuffer buffer;
  buffer.start_at(kOurs);
  Data held;
  for (int step = 0; step < 3000; ++step) {
    Data fresh(held.size() < 3000 ? random() % 500 : 0);
    std::ranges::generate(fresh, std::ref(random));
    buffer.append(fresh);
    held.insert(held.end(), fresh.begin(), fresh.end());
    const size_t skipped = random() % (held.size() + 1);
    ASSERT_TRUE(std::ranges::equal(buffer.view(buffer.start() + skipped, held.size() - skipped),
                                   soc::Bytes(held).subspan(skipped)));
    const size_t taken = step % 200 ? std::min<size_t>(random() % 450, held.size()) : held.size();
    buffer.consume(taken);
    buffer.shrink();
    held.erase(held.begin(), held.begin() + static_cast<long>(taken));
  }
  EXPECT_EQ(buffer.size(), held.size());
}

TEST(TcpStream, PutsAnyOverlappingPiecesInOrder) {
  std::mt19937 random(1);
  Data whole(5000);
  std::ranges::generate(whole, random);
  for (int round = 0; round < 50; ++round) {
    Stream stream;
    stream.start_at(kOurs);
    Data got;
    while (got.size() < whole.size()) {
      const size_t at = std::max<int>(static_cast<int>(random() % 5100) - 100, 0);
      stream.place(kOurs + at, soc::Bytes(whole).subspan(
                                   at, std::min<size_t>(random() % 300, whole.size() - at)));
      const soc::Bytes part = stream.bytes().first(random() % (stream.bytes().size() + 1));
      got.insert(got.end(), part.begin(), part.end());
      stream.consume(part.size());
    }
    ASSERT_EQ(got, whole);
  }
}

}  // namespace
}  // namespace drydock::tcp
