#include "tools/drydock/wire/packet.h"

#include <algorithm>

#include "soc/ethernet.h"
#include "soc/inet_checksum.h"

namespace drydock {
namespace {

constexpr uint8_t kHopLimit = 255;  // Neighbour discovery takes no other.
constexpr uint8_t kDontFragment = 0x40;
constexpr size_t kIpv6HeaderSize = 40;

void append(Frame& frame, soc::Bytes bytes) {
  frame.insert(frame.end(), bytes.data(), bytes.data() + bytes.size());
}

}  // namespace

bool Packet::checksums_are_right() const {
  if (is_ipv4() && soc::ipv4_header_checksum(ip_header(frame))) return false;
  const bool has_none =
      is_ipv4() && is(soc::IpProtocol::kUdp) && !soc::load<uint16_t>(&frame[checksum_field]);
  return has_none || !transport_checksum(frame);
}

Frame link_header_back(soc::Bytes frame, const MacAddress& from) {
  Frame header(frame.data(), frame.data() + soc::find_payload(frame).offset - 2);
  std::copy_n(&frame[soc::kMacAddressSize], soc::kMacAddressSize, header.begin());
  std::ranges::copy(from, &header[soc::kMacAddressSize]);
  return header;
}

Frame build_packet(Frame link_header, const IpAddress& source, const IpAddress& destination,
                   soc::IpProtocol protocol, soc::Bytes header, soc::Bytes payload) {
  Frame frame = std::move(link_header);
  frame.reserve(frame.size() + 2 + kIpv6HeaderSize + header.size() + payload.size());
  const auto next = static_cast<uint8_t>(protocol);
  if (source.is_v4()) {
    append(frame, {{0x08, 0x00, 0x45, 0, 0, 0, 0, 0, kDontFragment, 0, kHopLimit, next, 0, 0}});
  } else {
    append(frame, {{0x86, 0xdd, 0x60, 0, 0, 0, 0, 0, next, kHopLimit}});
  }
  for (const soc::Bytes part : {source.bytes(), destination.bytes(), header, payload})
    append(frame, part);
  set_ip_length(frame);
  fill_checksums(frame);
  pad(frame);
  return frame;
}

Frame build_segment(Frame link_header, const Flow& flow, tcp::Segment segment) {
  segment.source_port = flow.local.port;
  segment.destination_port = flow.remote.port;
  std::array<uint8_t, tcp::kLongestHeader> header{};
  return build_packet(std::move(link_header), flow.local.address, flow.remote.address,
                      soc::IpProtocol::kTcp, {header.data(), segment.write_header(header.data())},
                      segment.payload);
}

void set_ip_length(Frame& frame) {
  const auto [type, offset] = soc::find_payload(frame);
  if (type == soc::EtherType::kIpv4) {
    soc::store_be16(&frame[offset + 2], frame.size() - offset);
  } else {
    soc::store_be16(&frame[offset + 4], frame.size() - offset - kIpv6HeaderSize);
  }
}

void fill_checksums(soc::MutableBytes frame) {
  const soc::FrameLayout layout(frame);
  layout.fill_ip_checksum(frame);
  layout.fill_transport_checksum(frame);
}

void pad(Frame& frame) { frame.resize(std::max(frame.size(), soc::kShortestFrame)); }

}  // namespace drydock
