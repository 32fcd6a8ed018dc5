#include "soc/frame_layout.h"

#include "soc/inet_checksum.h"

namespace drydock::soc {
namespace {

constexpr size_t kIpv4HeaderSize = 20;
constexpr size_t kIpv6HeaderSize = 40;
constexpr uint16_t kIpv4FragmentBits = 0x3fff;
constexpr uint8_t kHopByHopHeader = 0;
constexpr uint8_t kFragmentHeader = 44;
constexpr uint8_t kDestinationOptionsHeader = 60;

}  // namespace

[[gnu::flatten]] FrameLayout::FrameLayout(Bytes frame) : payload(find_payload(frame)) {
  if (payload.type == EtherType::kIpv4) parse_ipv4(frame.subspan(payload.offset));
  if (payload.type == EtherType::kIpv6) parse_ipv6(frame.subspan(payload.offset));
  if (!is_ip() || is_fragment) return;

  const auto has_checksum = [this](size_t header_size, size_t field) {
    if (end - transport >= header_size) checksum_field = transport + field;
  };
  switch (protocol) {
    case IpProtocol::kTcp: has_checksum(20, 16); break;
    case IpProtocol::kUdp: has_checksum(8, 6); break;
    case IpProtocol::kIcmp:
    case IpProtocol::kIcmpv6: has_checksum(4, 2); break;
  }
}

void FrameLayout::parse_ipv4(Bytes packet) {
  if (packet.size() < kIpv4HeaderSize || packet[0] >> 4 != 4) return;
  const size_t header_size = size_t{packet[0] & 0xfU} * 4;
  const size_t size = load_be16(&packet[2]);
  if (header_size < kIpv4HeaderSize || size < header_size || size > packet.size()) return;
  transport = payload.offset + header_size;
  end = payload.offset + size;
  protocol = IpProtocol{packet[9]};
  is_fragment = load_be16(&packet[6]) & kIpv4FragmentBits;
}

void FrameLayout::parse_ipv6(Bytes packet) {
  if (packet.size() < kIpv6HeaderSize || packet[0] >> 4 != 6) return;
  const size_t size = kIpv6HeaderSize + load_be16(&packet[4]);
  if (size > packet.size()) return;
  uint8_t next = packet[6];
  size_t offset = kIpv6HeaderSize;
  while (next == kHopByHopHeader || next == kDestinationOptionsHeader) {
    if (offset + 2 > size) return;
    next = packet[offset];
    offset += (packet[offset + 1] + size_t{1}) * 8;
  }
  if (offset > size) return;
  transport = payload.offset + offset;
  end = payload.offset + size;
  protocol = IpProtocol{next};
  is_fragment = next == kFragmentHeader;
}

uint16_t FrameLayout::transport_checksum(Bytes frame) const {
  uint64_t sum = 0;
  if (protocol != IpProtocol::kIcmp) {
    const uint8_t* ends = addresses(frame).data();
    sum = (is_ipv4() ? sum_of_words(ends, 2) : sum_of_words(ends, 8)) +
          __builtin_bswap16(end - transport) + __builtin_bswap16(static_cast<uint16_t>(protocol));
  }
  return checksum_finish(checksum_add(sum, {&frame[transport], end - transport}));
}

void FrameLayout::fill_ip_checksum(MutableBytes frame) const {
  if (!is_ipv4()) return;
  uint8_t* field = &frame[payload.offset + 10];
  store<uint16_t>(field, 0);
  store(field, ipv4_header_checksum(ip_header(frame)));
}

void FrameLayout::fill_transport_checksum(MutableBytes frame) const {
  if (!checksum_field) return;
  store<uint16_t>(&frame[checksum_field], 0);
  const uint16_t sum = transport_checksum(frame);
  store<uint16_t>(&frame[checksum_field], sum || protocol != IpProtocol::kUdp ? sum : 0xffff);
}

}  // namespace drydock::soc
