#include "tools/drydock/capture/pieces.h"

#include <algorithm>

#include "tools/drydock/capture/fragment.h"

namespace drydock {
namespace {

constexpr uint8_t kCongestionWindowReduced = 0x80;

// What is shared out among the pieces.
soc::Bytes content(const Packet& whole) {
  if (!whole.is(soc::IpProtocol::kTcp)) return whole.message();
  const soc::Bytes payload = whole.segment()->payload;
  const size_t length_field = whole.payload.offset + (whole.is_ipv4() ? 2 : 4);
  // The greatest length stands for any beyond it.
  if (soc::load_be16(&whole.frame[length_field]) < UINT16_MAX) return payload;
  return whole.frame.subspan(payload.data() - whole.frame.data());
}

size_t piece_size(const Packet& whole) {
  const size_t room = kMtu - (content(whole).data() - &whole.frame[whole.payload.offset]);
  if (whole.is(soc::IpProtocol::kTcp)) return room;
  return (room - (whole.is_ipv4() ? 0 : kFragmentHeaderSize)) & ~size_t{7};
}

}  // namespace

bool is_super_frame(const Packet& packet, bool or_icmp) {
  if (packet.end <= packet.payload.offset + kMtu) return false;
  const size_t ip_header_size = packet.transport - packet.payload.offset;
  if (packet.segment()) return ip_header_size + tcp::kLongestHeader < kMtu;
  return (packet.is(soc::IpProtocol::kUdp) || (or_icmp && packet.is_icmp())) &&
         (packet.is_ipv4() || ip_header_size == kIpv6FixedSize);
}

size_t count_pieces(const Packet& whole) {
  return (content(whole).size() - 1) / piece_size(whole) + 1;
}

void cut_piece(const Packet& whole, size_t index, Frame& piece) {
  const soc::Bytes all = content(whole);
  const size_t start = index * piece_size(whole);
  const soc::Bytes part = all.subspan(start, std::min(piece_size(whole), all.size() - start));
  const bool is_last = start + part.size() == all.size();
  piece.assign(whole.frame.data(), all.data());
  piece.insert(piece.end(), part.begin(), part.end());
  set_ip_length(piece);
  if (!whole.is(soc::IpProtocol::kTcp))
    return make_fragment(piece, soc::load_be16(&whole.frame[whole.checksum_field]), start,
                         !is_last);

  if (whole.is_ipv4()) {
    uint8_t* id = &piece[whole.payload.offset + 4];
    soc::store_be16(id, soc::load_be16(id) + index);
  }
  soc::store_be32(&piece[whole.transport + 4], (whole.segment()->sequence + start).value);
  uint8_t& flags = piece[whole.transport + 13];
  if (index) flags &= ~kCongestionWindowReduced;
  if (!is_last) flags &= ~(tcp::kFin | tcp::kPsh);
  // Receive offload merges only segments that it has checked, and leaves the field stale.
  fill_checksums(piece);
}

}  // namespace drydock
