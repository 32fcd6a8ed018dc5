// Reads and builds IP packets in Ethernet frames, for whatever stands at the far end of the wire.
#pragma once

#include <vector>

#include "net/inet/address.h"
#include "net/tcp/segment.h"
#include "soc/frame_layout.h"

namespace drydock {

using MacAddress = std::array<uint8_t, 6>;
using Frame = std::vector<uint8_t>;

inline constexpr size_t kMtu = 1500;
inline constexpr size_t kUdpHeaderSize = 8;

// A view of a frame that holds at least an Ethernet header. All but the MAC addresses need is_ip().
struct Packet : soc::FrameLayout {
  explicit Packet(soc::Bytes bytes) : FrameLayout(bytes), frame(bytes) {}

  MacAddress destination_mac() const { return soc::load<MacAddress>(frame.data()); }
  MacAddress source_mac() const { return soc::load<MacAddress>(&frame[soc::kMacAddressSize]); }
  IpAddress source() const { return address(0); }
  IpAddress destination() const { return address(1); }
  soc::Bytes message() const { return frame.subspan(transport, end - transport); }

  // Whether it is a whole message of this protocol.
  bool is(soc::IpProtocol wanted) const { return checksum_field && protocol == wanted; }
  bool is_icmp() const { return is(is_ipv4() ? soc::IpProtocol::kIcmp : soc::IpProtocol::kIcmpv6); }
  bool is_echo_request() const { return is_icmp() && message()[0] == (is_ipv4() ? 8 : 128); }
  bool has_ports() const { return is(soc::IpProtocol::kTcp) || is(soc::IpProtocol::kUdp); }
  // As the sender sees it. Needs has_ports().
  Flow flow() const {
    return {{source(), soc::load_be16(&frame[transport])},
            {destination(), soc::load_be16(&frame[transport + 2])}};
  }
  std::optional<tcp::Segment> segment() const {
    return is(soc::IpProtocol::kTcp) ? tcp::Segment::parse(message()) : std::nullopt;
  }
  // Needs `checksum_field`.
  bool checksums_are_right() const;

  soc::Bytes frame;

 private:
  IpAddress address(size_t index) const {
    return is_ipv4() ? IpAddress(soc::load<uint32_t>(&frame[payload.offset + 12 + 4 * index]))
                     : IpAddress::load_v6(&frame[payload.offset + 8 + 16 * index]);
  }
};

// The addresses and tags of a frame that answers this one, up to the EtherType.
Frame link_header_back(soc::Bytes frame, const MacAddress& from);

// Adds an IP packet of `header` and `payload` to a link header, with its checksums and padding.
Frame build_packet(Frame link_header, const IpAddress& source, const IpAddress& destination,
                   soc::IpProtocol protocol, soc::Bytes header, soc::Bytes payload = {});
Frame build_segment(Frame link_header, const Flow& flow, tcp::Segment segment);

// Makes the IP header's length field agree with the size of the frame.
void set_ip_length(Frame& frame);
// Fills in that one and, if there is one, the transport's.
void fill_checksums(soc::MutableBytes frame);
void pad(Frame& frame);

}  // namespace drydock
