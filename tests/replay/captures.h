// Makes captures and replays them.
#pragma once

#include <algorithm>

#include "tests/support/host.h"
#include "tools/testing/frames.h"

namespace drydock::test {

enum : uint8_t { kFin = 1, kSyn = 2, kRst = 4, kAck = 16 };

inline Frame tail(const Frame& frame, size_t from) {
  return {frame.data() + from, frame.data() + frame.size()};
}

// Records both sides of a TCP connection between a client and a server.
struct Recording {
  void add(bool from_client, uint8_t flags, size_t size = 0) {
    const Host& from = from_client ? client : server;
    const Host& to = from_client ? server : client;
    Frame payload(size);
    for (uint8_t& byte : payload)
      byte = said[from_client].emplace_back(said[from_client].size() % 251);
    Frame segment = big_endian(from_client ? port << 16 | service : service << 16 | port, 4) +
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
  uint32_t service = 80;
  std::array<uint32_t, 2> next{0xffff'ff00, 7000};
  std::array<Frame, 2> said;
  std::vector<Frame> frames;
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

  // The acknowledgement number of the board's last TCP segment.
  uint32_t acknowledged() const {
    uint32_t last = 0;
    for (const auto& [time, frame] : parse_pcap(read_file(work / "out.pcap"))) {
      if (word_at(frame, 12) == 0x0800 && frame[23] == 6 && frame[47] & kAck)
        last = word_at(frame, 42) << 16 | word_at(frame, 44);
    }
    return last;
  }

  Workspace work;
  std::string said;
};

}  // namespace drydock::test
