#include "tools/drydock/capture/adapter.h"

#include <algorithm>

#include "soc/inet_checksum.h"
#include "tools/drydock/capture/fragment.h"
#include "tools/drydock/capture/link.h"
#include "tools/drydock/capture/pieces.h"
#include "tools/drydock/wire/identity.h"

namespace drydock {
namespace {

using soc::EtherType;
using soc::IpProtocol;

bool lacks_addresses(soc::Bytes frame) {
  return !soc::load<uint64_t>(frame.data()) && !soc::load<uint32_t>(&frame[8]);
}

bool is_on_loopback(const Packet& packet) {
  return packet.is_ip() &&
         (packet.destination().is_loopback() || packet.source() == packet.destination());
}

MacAddress mac_for(const IpAddress& address) {
  if (address.is_multicast()) return address.group_mac();
  if (address == IpAddress(UINT32_MAX)) return kBroadcastMac;
  MacAddress mac{2, 0};
  const uint64_t folded = address.words()[0] ^ address.words()[1];
  soc::store<uint32_t>(&mac[2], address.is_v4() ? address.v4() : folded ^ folded >> 32);
  return mac;
}

void make_up_addresses(Frame& frame) {
  const Packet packet(frame);
  const size_t arp_sender = packet.payload.offset + 8;
  MacAddress source = kStationMac;
  if (packet.is_ip()) source = mac_for(packet.source());
  if (packet.payload.type == EtherType::kArp && frame.size() >= arp_sender + source.size())
    source = soc::load<MacAddress>(&frame[arp_sender]);
  // The subnet is not known, so a datagram to x.x.x.255 is taken for its broadcast.
  const bool is_for_all = !packet.is_ip() || (packet.is_ipv4() && packet.is(IpProtocol::kUdp) &&
                                              packet.destination().bytes()[3] == 0xff);
  soc::store(frame.data(), is_for_all ? kBroadcastMac : mac_for(packet.destination()));
  soc::store(&frame[soc::kMacAddressSize], source);
}

// Whether IPv6 has only a jumbo payload option (RFC 2675) before TCP, as Linux's BIG TCP does.
bool has_jumbo_option(soc::Bytes ip) {
  constexpr std::array<uint8_t, 4> kStart{static_cast<uint8_t>(IpProtocol::kTcp), 0, 0xc2, 4};
  return ip[0] >> 4 == 6 && !ip[6] && std::ranges::equal(ip.subspan(kIpv6FixedSize, 4), kStart);
}

// A sender that leaves segmentation to its hardware may leave the length to it too.
bool lacks_ip_length(soc::Bytes frame) {
  const auto [type, offset] = soc::find_payload(frame);
  const soc::Bytes ip = frame.subspan(offset);
  if (type == EtherType::kIpv4)
    return ip.size() >= 40 && !soc::load<uint16_t>(&ip[2]) && IpProtocol{ip[9]} == IpProtocol::kTcp;
  return type == EtherType::kIpv6 && ip.size() >= 60 && !soc::load<uint16_t>(&ip[4]) &&
         (IpProtocol{ip[6]} == IpProtocol::kTcp || has_jumbo_option(ip));
}

// One that is too long for the field gets the most that fits, and is cut up afterwards.
void fill_in_ip_length(Frame& frame) {
  const auto [type, offset] = soc::find_payload(frame);
  if (type == EtherType::kIpv6 && has_jumbo_option(soc::Bytes(frame).subspan(offset))) {
    const auto option = frame.begin() + static_cast<long>(offset + kIpv6FixedSize);
    frame[offset + 6] = *option;
    frame.erase(option, option + 8);
  }
  set_ip_length(frame);
  if (frame.size() > offset + UINT16_MAX + (type == EtherType::kIpv6 ? kIpv6FixedSize : 0))
    soc::store_be16(&frame[offset + (type == EtherType::kIpv4 ? 2 : 4)], UINT16_MAX);
  fill_checksums(frame);
}

bool lacks_ip_checksum(const Packet& packet) {
  return packet.is_ipv4() && !soc::load<uint16_t>(&packet.frame[packet.payload.offset + 10]) &&
         soc::checksum(packet.ip_header(packet.frame));
}

// For hardware to finish, the field holds the pseudo-header's sum, with or without the length.
bool lacks_transport_checksum(const Packet& packet) {
  if (!packet.has_ports()) return false;
  const auto field = soc::load<uint16_t>(&packet.frame[packet.checksum_field]);
  const auto is_seed = [&](size_t length) {
    return !soc::checksum_finish(pseudo_header_sum(packet.source(), packet.destination(),
                                                   static_cast<uint8_t>(packet.protocol), length) +
                                 static_cast<uint16_t>(~field));
  };
  const bool is_blank = !field && packet.is(IpProtocol::kTcp) && lacks_ip_checksum(packet);
  return (is_blank || is_seed(packet.message().size()) || is_seed(0)) &&
         packet.transport_checksum(packet.frame);
}

// Most frames need nothing, and are then not copied.
bool is_as_on_the_wire(const CapturedFrame& frame) {
  if (frame.link != LinkType::kEthernet || frame.fcs_size || frame.length > frame.bytes.size() ||
      frame.bytes.size() < soc::kEthernetHeaderSize || lacks_addresses(frame.bytes)) {
    return false;
  }
  // ICMP has no offloads, which spares the commonest load test the full parse.
  const soc::Bytes bytes = frame.bytes;
  if (bytes.size() >= 34 && EtherType{soc::load_be16(&bytes[12])} == EtherType::kIpv4 &&
      IpProtocol{bytes[23]} == IpProtocol::kIcmp && soc::load<uint16_t>(&bytes[24])) {
    return true;
  }
  const Packet packet(bytes);
  return !lacks_ip_length(bytes) && !lacks_ip_checksum(packet) &&
         !lacks_transport_checksum(packet) && !is_super_frame(packet);
}

}  // namespace

void Adapter::adapt(const CapturedFrame& frame, Adapted& adapted) {
  adapted.bytes = {frame.bytes.data(), frame.bytes.size()};
  adapted.pieces = 1;
  adapted.made_up_addresses = false;
  adapted.fate = {};
  if (frame.link != LinkType::kEthernet && (verbatim_ || !is_convertible(frame.link))) {
    adapted.fate = "not played: its link type is not Ethernet";
  } else if (std::max<size_t>(frame.length, frame.bytes.size()) > kLongestCapturedFrame) {
    adapted.fate = "not played: too long for Ethernet";
  } else if (!verbatim_ && !is_as_on_the_wire(frame)) {
    adapted.bytes = restore_wire_form(frame, adapted);
  }
  if (adapted.fate.empty() && adapted.bytes.size() < soc::kEthernetHeaderSize)
    adapted.fate = "not played: shorter than an Ethernet header";
}

[[gnu::noinline]] soc::Bytes Adapter::restore_wire_form(const CapturedFrame& frame,
                                                        Adapted& adapted) {
  size_t length = std::max<size_t>(frame.length, frame.bytes.size());
  if (frame.fcs_size && length >= frame.fcs_size) {
    length -= frame.fcs_size;
    ++counts_["FCS removed"];
  }
  const soc::Bytes kept = frame.bytes.first(std::min(length, frame.bytes.size()));
  if (frame.link == LinkType::kEthernet) {
    if (kept.size() < soc::kEthernetHeaderSize) return kept;
    copy_.assign(kept.begin(), kept.end());
  } else if (!convert_to_ethernet(frame.link, kept, copy_)) {
    adapted.fate = "not played: carries nothing for Ethernet";
    return kept;
  }
  copy_.resize(copy_.size() + length - kept.size());
  if (lacks_ip_length(copy_)) {
    fill_in_ip_length(copy_);
    ++counts_["IP length filled in"];
  }
  if (length > kept.size()) {
    // The checksum covered bytes that are gone.
    fill_checksums(copy_);
    ++counts_["padded, having been cut by the snapshot length"];
  }
  complete_checksums();
  if (lacks_addresses(copy_)) {
    move_off_loopback();
    make_up_addresses(copy_);
    adapted.made_up_addresses = true;
    ++counts_["given an Ethernet header"];
  }
  // ICMP has no offloads, so on Ethernet a long message was a real jumbo frame.
  if (const Packet packet(copy_); is_super_frame(packet, adapted.made_up_addresses)) {
    adapted.pieces = count_pieces(packet);
    ++counts_["cut to the MTU"];
  }
  return copy_;
}

void Adapter::complete_checksums() {
  const Packet packet(copy_);
  if (lacks_transport_checksum(packet)) {
    fill_checksums(copy_);
  } else if (lacks_ip_checksum(packet)) {
    packet.fill_ip_checksum(copy_);
  } else {
    return;
  }
  ++counts_["offloaded checksum completed"];
}

// Both ends of a loopback conversation have one address, which no wire could carry.
void Adapter::move_off_loopback() {
  const Packet packet(copy_);
  if (!is_on_loopback(packet)) return;
  const bool was_right = !packet.checksum_field || packet.checksums_are_right();
  std::array ends =
      packet.is_ipv4() ? std::array{kStationIp, kDefaultIp} : std::array{kStationIp6, kDefaultIp6};
  if (!is_to_server(packet)) std::swap(ends[0], ends[1]);
  uint8_t* field = copy_.data() + (packet.addresses(copy_).data() - copy_.data());
  for (const IpAddress& end : ends) field = std::ranges::copy(end.bytes(), field).out;
  was_right ? fill_checksums(copy_) : packet.fill_ip_checksum(copy_);
  ++counts_["moved from loopback to the default addresses"];
}

// The client is the one that sends a SYN or, failing that, the one with the higher port.
bool Adapter::is_to_server(const Packet& packet) {
  if (!packet.has_ports()) return !packet.is_icmp() || packet.is_echo_request();
  const uint16_t from = packet.flow().local.port;
  const uint16_t to = packet.flow().remote.port;
  if (const auto segment = packet.segment(); segment && segment->opens()) {
    loopback_clients_[from] = true;
    loopback_clients_[to] = false;
  }
  return loopback_clients_[from] != loopback_clients_[to] ? loopback_clients_[from] : from > to;
}

soc::Bytes Adapter::piece(size_t index) {
  cut_piece(Packet(copy_), index, piece_);
  return piece_;
}

}  // namespace drydock
