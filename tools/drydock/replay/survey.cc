#include "tools/drydock/replay/survey.h"

#include <algorithm>
#include <set>

#include "net/ipv4/arp_message.h"
#include "tools/drydock/capture/fragment.h"
#include "tools/drydock/wire/discovery.h"

namespace drydock {
namespace {

constexpr size_t kMostTags = 2;
constexpr size_t kMostAddresses = 128;
constexpr uint16_t kVlanIdBits = 0x0fff;

struct Host {
  std::optional<MacAddress> mac;
  std::vector<VlanTag> vlans;
  bool has_spoken = false;  // In TCP or UDP, from that MAC address.
  bool is_broadcast = false;
  int score = 0;
  int order = 0;  // 0 until it is addressed, and greater for one that was addressed earlier.
};

std::vector<VlanTag> tags_of(const Packet& packet) {
  std::vector<VlanTag> tags;
  for (size_t at = 12; at + 2 < packet.payload.offset && tags.size() < kMostTags; at += 4) {
    const uint16_t id = soc::load_be16(&packet.frame[at + 2]) & kVlanIdBits;
    if (id && id != kVlanIdBits) tags.push_back({soc::load_be16(&packet.frame[at]), id});
  }
  return tags;
}

class Survey {
 public:
  void add(const Packet& frame) {
    const Frame whole = frame.is_fragment ? reassembler_.add(frame) : Frame();
    const Packet packet = whole.empty() ? frame : Packet(whole);
    if (const std::optional<IpAddress> wanted = address_asked_for(packet.frame))
      note_asked(*wanted, packet, 0);
    const soc::Bytes payload = packet.frame.subspan(packet.payload.offset);
    if (packet.is_ip()) {
      note_mac(packet.source(), packet.source_mac(), packet);
      note_mac(packet.destination(), packet.destination_mac(), packet);
      Host& sender = hosts_[packet.source()];
      sender.has_spoken |= packet.has_ports() && sender.mac == packet.source_mac();
      if (packet.destination_mac() == kBroadcastMac)
        hosts_[packet.destination()].is_broadcast = true;
      note_asked(packet.destination(), packet, score(packet));
    } else if (packet.payload.type == soc::EtherType::kArp &&
               payload.size() >= sizeof(ArpMessage)) {
      const auto arp = soc::load<ArpMessage>(payload.data());
      if (arp.is_valid()) note_mac(IpAddress(arp.sender_ip), arp.sender_mac, packet);
    }
  }

  template <class Predicate>
  std::optional<IpAddress> most_asked(Predicate is_eligible) const {
    const auto rank = [&](const auto& each) {
      const auto& [address, host] = each;
      return std::tuple(host.order && is_eligible(address, host), host.score, host.order);
    };
    const auto best = std::ranges::max_element(hosts_, {}, rank);
    return best != hosts_.end() && std::get<0>(rank(*best)) ? std::optional(best->first)
                                                            : std::nullopt;
  }

  // The usual one, unless a broadcast or a station at its broadcast address shows otherwise.
  unsigned prefix_of(const IpAddress& address) {
    const unsigned usual = usual_subnet(address).prefix;
    if (!address.is_v4()) return usual;
    const auto last_in = [&](unsigned prefix) {
      return hosts_[address.v4() | ~address.mask(prefix).v4()];
    };
    if (last_in(usual).is_broadcast) return usual;
    for (unsigned prefix = 30; prefix >= 8; --prefix) {
      if (last_in(prefix).is_broadcast) return prefix;
    }
    return last_in(usual).mac ? address.bits() : usual;
  }

  const Host& operator[](const IpAddress& address) { return hosts_[address]; }
  const std::map<IpAddress, Host>& hosts() const { return hosts_; }

 private:
  void note_mac(const IpAddress& address, const MacAddress& mac, const Packet& packet) {
    if (!can_be_station(mac) || hosts_[address].mac) return;
    hosts_[address].mac = mac;
    hosts_[address].vlans = tags_of(packet);
  }

  void note_asked(const IpAddress& address, const Packet& packet, int points) {
    if (!can_be_host(address)) return;
    Host& host = hosts_[address];
    if (!host.order) host.order = -static_cast<int>(++hosts_asked_);
    if (!host.mac) host.vlans = tags_of(packet);
    host.score += points;
  }

  // What opens a conversation counts for most.
  int score(const Packet& packet) {
    const bool is_udp = packet.is(soc::IpProtocol::kUdp);
    if (is_udp && answers_all(packet))
      note_asked(packet.source(), packet, !hosts_[packet.source()].score);
    if (!can_be_station(packet.destination_mac())) {
      if (is_udp) asked_of_all_.try_emplace(packet.flow().remote.port, packet.source());
      return 0;
    }
    const std::optional<tcp::Segment> segment = packet.segment();
    if (packet.is_echo_request() || (segment && segment->opens())) return 100;
    if (!is_udp || answers_all(packet) ||
        udp_senders_.contains({packet.destination(), packet.source()})) {
      return 0;
    }
    udp_senders_.insert({packet.source(), packet.destination()});
    return 1;
  }

  // Whether a datagram comes from a port that another host has asked of everybody, as with DHCP.
  bool answers_all(const Packet& packet) const {
    const auto asked = asked_of_all_.find(packet.flow().local.port);
    return asked != asked_of_all_.end() && asked->second != packet.source();
  }

  std::map<uint16_t, IpAddress> asked_of_all_;  // By port, with who did so first.
  std::map<IpAddress, Host> hosts_;
  std::set<std::pair<IpAddress, IpAddress>> udp_senders_;
  size_t hosts_asked_ = 0;
  Reassembler reassembler_;
};

void choose_addresses(Identity& identity, Survey& survey) {
  const auto best = survey.most_asked([](const IpAddress&, const Host&) { return true; });
  identity.from_capture = best.has_value();
  const IpAddress main = best.value_or(kDefaultIp);
  identity.addresses = {usual_subnet(main)};
  const std::optional<MacAddress> mac = survey[main].mac;
  const auto second = survey.most_asked([&](const IpAddress& address, const Host& host) {
    const bool is_same_host = (mac && host.mac == mac) ||
                              (main == kDefaultIp && address == kDefaultIp6) ||
                              (main == kDefaultIp6 && address == kDefaultIp);
    return address.is_v4() != main.is_v4() && is_same_host;
  });
  if (second) identity.addresses.push_back(usual_subnet(*second));
  for (Subnet& each : identity.addresses) each.prefix = survey.prefix_of(each.address);
  // Its other addresses or, if it is a router, the hosts that it spoke for.
  for (const auto& [address, host] : survey.hosts()) {
    if (identity.from_capture && mac && host.mac == mac && host.has_spoken &&
        can_be_host(address) && host.vlans == survey[main].vlans && !identity.has(address) &&
        identity.addresses.size() < kMostAddresses) {
      identity.addresses.push_back({address, address.bits()});
    }
  }
}

}  // namespace

void complete_identity(Identity& identity, Feed& feed) {
  Survey survey;
  for (InputFrame frame; feed.peek(frame);) {
    if (frame.fate.empty()) survey.add(Packet(frame.bytes));
    if (!identity.addresses.empty() && survey[identity.addresses[0].address].mac) break;
  }
  feed.restart_peeking();
  if (identity.addresses.empty()) choose_addresses(identity, survey);
  const Host& host = survey[identity.addresses[0].address];
  if (!can_be_station(identity.mac)) identity.mac = host.mac.value_or(kDefaultMac);
  identity.vlans = host.vlans;
}

}  // namespace drydock
