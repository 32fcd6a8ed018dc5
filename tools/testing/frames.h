// Builds and takes apart frames, with none of the product's own code, and writes captures of them.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace drydock::test {

using Frame = std::vector<uint8_t>;

struct Host {
  std::array<uint8_t, 6> mac;
  std::array<uint8_t, 4> ip;
};

inline constexpr Host kBoard{{2, 0, 0, 0, 0, 2}, {192, 0, 2, 2}};
inline constexpr Host kPeer{{2, 0, 0, 0, 0, 1}, {192, 0, 2, 1}};

Frame operator+(Frame first, const Frame& second);
Frame big_endian(uint64_t value, size_t size);
uint16_t word_at(const Frame& frame, size_t offset);
uint16_t internet_checksum(const Frame& bytes);

Frame ethernet(const Host& from, const Host& to, uint16_t type, const Frame& payload);
Frame with_vlan_tag(Frame frame, uint16_t tag);
Frame arp(const Host& from, const Host& to, bool request);
Frame ipv4(const Host& from, const Host& to, uint8_t protocol, const Frame& payload);
Frame icmp(const Host& from, const Host& to, uint8_t type, const Frame& rest);
// `size` is that of the whole frame.
Frame echo_request(uint16_t sequence, size_t size = 64, const Host& from = kPeer,
                   const Host& to = kBoard);
Frame udp(uint16_t from_port, uint16_t to_port, const Frame& payload, const Host& from = kPeer,
          const Host& to = kBoard);

bool is_arp(const Frame& frame);
// Whether an IPv4 frame's header checksum and its ICMP, UDP or TCP checksum are right.
bool checksums_are_good(const Frame& frame);
// What follows the IPv4 header, without any padding.
Frame ip_payload(const Frame& frame);
bool is_echo_reply_to(const Frame& reply, const Frame& request);

struct TimedFrame {
  uint64_t nanoseconds;
  Frame bytes;
};

// The bytes of a classic capture, and back.
std::string pcap_file(const std::vector<TimedFrame>& frames, uint32_t link_type = 1);
std::vector<TimedFrame> parse_pcap(const std::string& file);
// All at one instant, so that they are played at line rate.
std::vector<TimedFrame> back_to_back(const std::vector<Frame>& frames);

}  // namespace drydock::test
