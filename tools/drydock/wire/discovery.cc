#include "tools/drydock/wire/discovery.h"

#include "net/ipv4/arp_message.h"
#include "net/ipv6/neighbour_message.h"

namespace drydock {

std::optional<IpAddress> address_asked_for(soc::Bytes frame) {
  const auto [type, offset] = soc::find_payload(frame);
  if (type == soc::EtherType::kArp && frame.size() >= offset + sizeof(ArpMessage)) {
    const auto arp = soc::load<ArpMessage>(&frame[offset]);
    if (arp.is_valid() && arp.is_request()) return IpAddress(arp.target_ip);
  } else if (type == soc::EtherType::kIpv6) {
    const Packet packet(frame);
    if (packet.is_icmp() && packet.message().size() >= NeighbourMessage::kFixedSize &&
        packet.message()[0] == NeighbourMessage::kSolicitation) {
      return IpAddress::load_v6(&packet.message()[offsetof(NeighbourMessage, target)]);
    }
  }
  return std::nullopt;
}

Frame answer_discovery(soc::Bytes question, const MacAddress& mac) {
  const Packet packet(question);
  Frame answer = link_header_back(question, mac);
  if (packet.is_ip()) {
    const IpAddress target = *address_asked_for(question);
    const auto message = NeighbourMessage::advertisement(target, mac.data(), true);
    return build_packet(std::move(answer), target, packet.source(), soc::IpProtocol::kIcmpv6,
                        message.bytes());
  }
  const size_t offset = packet.payload.offset;
  answer.resize(offset + sizeof(ArpMessage));
  soc::store_be16(&answer[offset - 2], static_cast<uint16_t>(soc::EtherType::kArp));
  soc::store(&answer[offset], soc::load<ArpMessage>(&question[offset]).reply(mac.data()));
  pad(answer);
  return answer;
}

}  // namespace drydock
