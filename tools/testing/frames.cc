#include "tools/testing/frames.h"

#include <algorithm>
#include <cstring>

namespace drydock::test {
namespace {

constexpr size_t kIp = 14;
constexpr uint64_t kSecond = 1'000'000'000;

template <size_t kSize>
Frame bytes_of(const std::array<uint8_t, kSize>& array) {
  return {array.begin(), array.end()};
}

Frame slice(const Frame& frame, size_t from, size_t to) {
  return {frame.data() + from, frame.data() + to};
}

size_t end_of_ip_header(const Frame& frame) { return kIp + size_t{4} * (frame.at(kIp) & 0xf); }

Frame with_checksum(Frame bytes, size_t field, const Frame& pseudo_header = {}) {
  std::ranges::copy(big_endian(internet_checksum(pseudo_header + bytes), 2), &bytes[field]);
  return bytes;
}

void append_words(std::string& file, std::initializer_list<uint64_t> words) {
  for (const uint64_t word : words) file.append(reinterpret_cast<const char*>(&word), 4);
}

}  // namespace

Frame operator+(Frame first, const Frame& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Frame big_endian(uint64_t value, size_t size) {
  Frame bytes(size);
  for (size_t i = size; i-- > 0; value >>= 8) bytes[i] = value;
  return bytes;
}

uint16_t word_at(const Frame& frame, size_t offset) {
  return frame.at(offset) << 8 | frame.at(offset + 1);
}

uint16_t internet_checksum(const Frame& bytes) {
  uint64_t sum = 0;
  for (size_t i = 0; i < bytes.size(); ++i) sum += i % 2 ? bytes[i] : bytes[i] << 8;
  while (sum >> 16) sum = (sum & 0xffff) + (sum >> 16);
  return ~sum;
}

Frame ethernet(const Host& from, const Host& to, uint16_t type, const Frame& payload) {
  Frame frame = bytes_of(to.mac) + bytes_of(from.mac) + big_endian(type, 2) + payload;
  frame.resize(std::max<size_t>(frame.size(), 60));
  return frame;
}

Frame with_vlan_tag(Frame frame, uint16_t tag) {
  const Frame inserted = big_endian(0x8100, 2) + big_endian(tag, 2);
  frame.insert(frame.begin() + 12, inserted.begin(), inserted.end());
  return frame;
}

Frame arp(const Host& from, const Host& to, bool request) {
  const Host everyone{{0xff, 0xff, 0xff, 0xff, 0xff, 0xff}, {}};
  return ethernet(from, request ? everyone : to, 0x0806,
                  big_endian(0x0001'0800'0604, 6) + big_endian(request ? 1 : 2, 2) +
                      bytes_of(from.mac) + bytes_of(from.ip) +
                      (request ? Frame(6) : bytes_of(to.mac)) + bytes_of(to.ip));
}

Frame ipv4(const Host& from, const Host& to, uint8_t protocol, const Frame& payload) {
  const Frame header = Frame{0x45, 0} + big_endian(20 + payload.size(), 2) +
                       Frame{0, 1, 0, 0, 64, protocol, 0, 0} + bytes_of(from.ip) + bytes_of(to.ip);
  return ethernet(from, to, 0x0800, with_checksum(header, 10) + payload);
}

Frame icmp(const Host& from, const Host& to, uint8_t type, const Frame& rest) {
  return ipv4(from, to, 1, with_checksum(Frame{type, 0, 0, 0} + rest, 2));
}

Frame echo_request(uint16_t sequence, size_t size, const Host& from, const Host& to) {
  Frame rest = big_endian(7, 2) + big_endian(sequence, 2);
  while (kIp + 20 + 4 + rest.size() < size) rest.push_back(rest.size() * 7 + sequence);
  return icmp(from, to, 8, rest);
}

Frame udp(uint16_t from_port, uint16_t to_port, const Frame& payload, const Host& from,
          const Host& to) {
  const Frame length = big_endian(8 + payload.size(), 2);
  const Frame datagram =
      big_endian(from_port, 2) + big_endian(to_port, 2) + length + Frame(2) + payload;
  return ipv4(
      from, to, 17,
      with_checksum(datagram, 6, bytes_of(from.ip) + bytes_of(to.ip) + Frame{0, 17} + length));
}

bool is_arp(const Frame& frame) { return word_at(frame, 12) == 0x0806; }

Frame ip_payload(const Frame& frame) {
  return slice(frame, end_of_ip_header(frame), kIp + word_at(frame, kIp + 2));
}

bool checksums_are_good(const Frame& frame) {
  const uint8_t protocol = frame.at(kIp + 9);
  const Frame payload = ip_payload(frame);
  const Frame pseudo_header =
      protocol == 1
          ? Frame()
          : slice(frame, kIp + 12, kIp + 20) + Frame{0, protocol} + big_endian(payload.size(), 2);
  return !internet_checksum(slice(frame, kIp, end_of_ip_header(frame))) &&
         !internet_checksum(pseudo_header + payload);
}

bool is_echo_reply_to(const Frame& reply, const Frame& request) {
  if (word_at(reply, 12) != 0x0800 || !checksums_are_good(reply)) return false;
  const Frame answer = ip_payload(reply);
  const Frame question = ip_payload(request);
  return answer.at(0) == 0 &&
         slice(answer, 4, answer.size()) == slice(question, 4, question.size()) &&
         slice(reply, 0, 12) == slice(request, 6, 12) + slice(request, 0, 6) &&
         slice(reply, 26, 34) == slice(request, 30, 34) + slice(request, 26, 30);
}

std::string pcap_file(const std::vector<TimedFrame>& frames, uint32_t link_type) {
  std::string file;
  append_words(file, {0xa1b2'3c4d, 0x0004'0002, 0, 0, 262'144, link_type});
  for (const auto& [nanoseconds, bytes] : frames) {
    append_words(file, {nanoseconds / kSecond, nanoseconds % kSecond, bytes.size(), bytes.size()});
    file.append(bytes.begin(), bytes.end());
  }
  return file;
}

std::vector<TimedFrame> parse_pcap(const std::string& file) {
  std::vector<TimedFrame> frames;
  for (size_t at = 24; at < file.size();) {
    std::array<uint32_t, 4> header{};
    std::memcpy(header.data(), &file.at(at), sizeof header);
    const std::string bytes = file.substr(at + sizeof header, header[2]);
    frames.push_back({header[0] * kSecond + header[1], {bytes.begin(), bytes.end()}});
    at += sizeof header + header[2];
  }
  return frames;
}

std::vector<TimedFrame> back_to_back(const std::vector<Frame>& frames) {
  std::vector<TimedFrame> timed;
  timed.reserve(frames.size());
  for (const Frame& frame : frames) timed.push_back({1'700'000'000 * kSecond, frame});
  return timed;
}

}  // namespace drydock::test
