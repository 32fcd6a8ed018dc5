#include "tools/drydock/replay/identity.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "soc/error.h"
#include "tools/drydock/capture/reader.h"
#include "tools/drydock/host/text.h"
#include "tools/drydock/replay/parties.h"

namespace drydock {
namespace {

constexpr MacAddress kDefaultMac{2, 0, 0, 0, 0, 2};
constexpr uint32_t kDefaultIp = 0xc000'0202;
constexpr uint8_t kEchoRequest = 8;
constexpr uint8_t kSyn = 0x02;
constexpr uint8_t kAck = 0x10;

bool can_be_host(uint32_t ip) {
  const uint32_t first = ntohl(ip) >> 24;
  return first != 0 && first != 127 && first < 224;
}

bool can_be_station(const MacAddress& mac) { return !(mac[0] & 1) && mac != MacAddress{}; }

template <class T>
bool parse_number(std::string_view text, int base, T& value) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc() && end == text.end();
}

void parse_ip(const std::string& text, Identity& identity) {
  const size_t slash = text.find('/');
  const auto reject = [&](const char* why) {
    throw InputError(fmt::format("--ip {}: {}", text, why));
  };
  if (inet_pton(AF_INET, text.substr(0, slash).c_str(), &identity.ip) != 1)
    reject("expected an IPv4 address such as 192.0.2.2/24");
  if (slash != std::string::npos &&
      (!parse_number(text.substr(slash + 1), 10, identity.prefix) || identity.prefix > 32)) {
    reject("the prefix must be from 0 to 32");
  }
  if (!can_be_host(identity.ip)) reject("that cannot be the address of one host on a wire");
}

void parse_mac(const std::string& text, MacAddress& mac) {
  const std::vector<std::string> parts = split(text, ":-");
  bool ok = parts.size() == mac.size() &&
            std::ranges::count(text, ':') + std::ranges::count(text, '-') == 5;
  for (size_t i = 0; ok && i < mac.size(); ++i)
    ok = parts[i].size() <= 2 && parse_number(parts[i], 16, mac[i]);
  if (!ok)
    throw InputError(fmt::format("--mac {}: expected an address such as 02:00:00:00:00:02", text));
  if (!can_be_station(mac))
    throw InputError(
        fmt::format("--mac {}: a multicast or zero address cannot be one station's", text));
}

class Survey {
 public:
  void add(soc::Bytes frame) {
    const std::optional<Parties> parties = parties_of(frame);
    if (!parties) return;
    note_mac(parties->source, parties->source_mac);
    note_mac(parties->destination, parties->destination_mac);
    if (!can_be_host(parties->destination)) return;
    Host& host = hosts_[parties->destination];
    if (!host.order) host.order = -static_cast<int>(++hosts_asked_);
    host.score += parties->is_arp ? 0 : score(frame, *parties);
  }

  // 0 if nobody is addressed.
  uint32_t most_asked() const {
    const auto best = std::ranges::max_element(hosts_, {}, [](const auto& each) {
      return std::tuple(each.second.order != 0, each.second.score, each.second.order);
    });
    return best == hosts_.end() || !best->second.order ? 0 : best->first;
  }

  std::optional<MacAddress> mac_of(uint32_t ip) const {
    return hosts_.contains(ip) ? hosts_.at(ip).mac : std::nullopt;
  }
  bool has_station(uint32_t ip) const { return mac_of(ip).has_value(); }

 private:
  struct Host {
    std::optional<MacAddress> mac;
    int score = 0;
    int order = 0;  // Greater for one that was addressed earlier.
  };

  void note_mac(uint32_t ip, const MacAddress& mac) {
    if (can_be_station(mac) && !hosts_[ip].mac) hosts_[ip].mac = mac;
  }

  // What the board can answer by itself counts for most.
  int score(soc::Bytes frame, const Parties& parties) {
    const soc::FrameLayout layout(frame);
    if (!layout.checksum_field || !can_be_station(parties.destination_mac)) return 0;
    const uint8_t* header = &frame[layout.transport];
    if (layout.protocol == soc::IpProtocol::kIcmp) return header[0] == kEchoRequest ? 100 : 0;
    if (layout.protocol == soc::IpProtocol::kTcp)
      return (header[13] & (kSyn | kAck)) == kSyn ? 100 : 0;
    if (udp_senders_.contains({parties.destination, parties.source})) return 0;
    udp_senders_.insert({parties.source, parties.destination});
    return 1;
  }

  std::map<uint32_t, Host> hosts_;
  std::set<std::pair<uint32_t, uint32_t>> udp_senders_;
  size_t hosts_asked_ = 0;
};

}  // namespace

std::string Identity::ip_text() const {
  return fmt::format("{}/{}", fmt::join(std::bit_cast<std::array<uint8_t, 4>>(ip), "."), prefix);
}

std::string Identity::mac_text() const { return fmt::format("{:02x}", fmt::join(mac, ":")); }

Identity parse_identity(const std::string& ip, const std::string& mac) {
  Identity identity;
  if (!ip.empty()) parse_ip(ip, identity);
  if (!mac.empty()) parse_mac(mac, identity.mac);
  return identity;
}

void complete_identity(Identity& identity, CaptureReader& capture) {
  if (identity.ip && can_be_station(identity.mac)) return;
  Survey survey;
  for (CapturedFrame frame{}; capture.peek(frame);) {
    survey.add(frame.bytes);
    if (identity.ip && survey.has_station(identity.ip)) break;
  }
  if (!identity.ip) {
    identity.ip = survey.most_asked();
    identity.from_capture = identity.ip != 0;
    if (!identity.ip) identity.ip = htonl(kDefaultIp);
    // A station at what would be the subnet's broadcast address shows that the subnet is not that.
    if (survey.has_station(identity.ip | htonl(0xff))) identity.prefix = 32;
  }
  if (!can_be_station(identity.mac))
    identity.mac = survey.mac_of(identity.ip).value_or(kDefaultMac);
}

}  // namespace drydock
