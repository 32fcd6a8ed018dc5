#include "tools/drydock/capture/fragment.h"

#include <algorithm>

namespace drydock {
namespace {

constexpr size_t kMostDatagrams = 16;
constexpr uint16_t kIpv4More = 0x2000;
constexpr uint8_t kIpv6FragmentHeader = 44;
constexpr size_t kIpv4IdField = 4;
constexpr size_t kIpv4PlaceField = 6;
constexpr size_t kIpv6NextField = 6;

struct Part {
  uint32_t id;
  uint16_t offset;
  bool more;
  soc::Bytes bytes;
};

std::optional<Part> part_in(const Packet& packet) {
  const soc::Bytes message = packet.message();
  if (packet.is_ipv4()) {
    const soc::Bytes header = packet.ip_header(packet.frame);
    const uint16_t place = soc::load_be16(&header[kIpv4PlaceField]);
    return Part{soc::load_be16(&header[kIpv4IdField]), static_cast<uint16_t>(place * 8),
                (place & kIpv4More) != 0, message};
  }
  if (message.size() < kFragmentHeaderSize) return std::nullopt;
  const uint16_t place = soc::load_be16(&message[2]);
  return Part{soc::load_be32(&message[4]), static_cast<uint16_t>(place & ~7U), (place & 1) != 0,
              message.subspan(kFragmentHeaderSize)};
}

// The headers of one of its fragments serve for the whole.
Frame join(const Packet& packet, soc::Bytes content) {
  const size_t ip = packet.payload.offset;
  const size_t headers = packet.is_ipv4() ? packet.transport : ip + kIpv6FixedSize;
  Frame whole(packet.frame.data(), packet.frame.data() + headers);
  whole.insert(whole.end(), content.begin(), content.end());
  if (packet.is_ipv4()) {
    soc::store_be16(&whole[ip + kIpv4PlaceField], 0);
  } else {
    whole[ip + kIpv6NextField] = packet.message()[0];
  }
  set_ip_length(whole);
  return Packet(whole).checksum_field ? whole : Frame();
}

}  // namespace

void make_fragment(Frame& frame, uint32_t id, size_t offset, bool more) {
  const soc::FrameLayout layout(frame);
  const size_t ip = layout.payload.offset;
  if (layout.is_ipv4()) {
    soc::store_be16(&frame[ip + kIpv4PlaceField], offset / 8 | (more ? kIpv4More : 0));
    return layout.fill_ip_checksum(frame);
  }
  std::array<uint8_t, kFragmentHeaderSize> header{
      std::exchange(frame[ip + kIpv6NextField], kIpv6FragmentHeader)};
  soc::store_be16(&header[2], offset | more);
  soc::store_be32(&header[4], id);
  frame.insert(frame.begin() + static_cast<long>(layout.transport), header.begin(), header.end());
  set_ip_length(frame);
}

Frame Reassembler::add(const Packet& packet) {
  const std::optional<Part> part = part_in(packet);
  if (!part) return {};
  const std::tuple key(packet.source(), packet.destination(), part->id);
  auto datagram = std::ranges::find(datagrams_, key, &Datagram::key);
  if (datagram == datagrams_.end()) {
    if (datagrams_.size() == kMostDatagrams) datagrams_.pop_front();
    (datagram = datagrams_.emplace(datagrams_.end()))->key = key;
  }
  datagram->content.place({part->offset}, part->bytes);
  if (!part->more) datagram->size = part->offset + part->bytes.size();
  if (datagram->content.bytes().size() != datagram->size) return {};
  Frame whole = join(packet, datagram->content.bytes());
  datagrams_.erase(datagram);
  return whole;
}

}  // namespace drydock
