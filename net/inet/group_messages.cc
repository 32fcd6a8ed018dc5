#include "net/inet/group_messages.h"

#include "net/ipv4/ipv4.h"
#include "net/ipv6/ipv6.h"
#include "soc/inet_checksum.h"

namespace drydock {
namespace {

constexpr u8 kIgmpQuery = 0x11;
constexpr u8 kIgmpV1Report = 0x12;
constexpr size_t kSourcesFieldsSize = 4;
constexpr Time kIgmpV1Patience = 10s;

struct Protocol {
  size_t group_field;  // In every message but a report with sources.
  u8 older_report;
  u8 leave;
  u8 report;
  IpAddress all_routers;
  IpAddress newer_routers;
};
constexpr Protocol kIgmp{4, 0x16, 0x17, 0x22, cpu_to_be32(0xe000'0002), cpu_to_be32(0xe000'0016)};
constexpr Protocol kMld{
    8, 131, 132, 143, IpAddress::v6(0xff02ULL << 48, 2), IpAddress::v6(0xff02ULL << 48, 0x16)};

// A code with its top bit set has three bits of exponent above this many of mantissa.
unsigned decode_time(unsigned code, unsigned bits) {
  if (!(code >> (bits + 3))) return code;
  return ((code & ((1U << bits) - 1)) | 1U << bits) << ((code >> bits & 7) + 3);
}

void send_igmp(sk_buff* skb, const IpPath& path) {
  constexpr std::array<u8, 4> kRouterAlert{148, 4};
  soc::store(skb->data + 2, soc::checksum({skb->data, skb->len}));
  ipv4_send_specially(skb, path, IPPROTO_IGMP, kInternetworkControl, 1, kRouterAlert);
}

void send_mld(sk_buff* skb, const IpPath& path) {
  constexpr std::array<u8, 8> kRouterAlert{IPPROTO_ICMPV6, 0, 5, 2, 0, 0, 1, 0};
  fill_icmpv6_checksum(*skb, path);
  soc::store(skb_push(skb, kRouterAlert.size()), kRouterAlert);
  ipv6_send(skb, path, IPPROTO_HOPOPTS, 1);
}

}  // namespace

skb_drop_reason parse_group_query(sk_buff& skb, GroupQuery& query) {
  if (skb_linearize(&skb)) return SKB_DROP_REASON_NOMEM;
  const soc::Bytes message(skb.data, skb.len);
  const bool v4 = is_ipv4(skb);
  const size_t field = (v4 ? kIgmp : kMld).group_field;
  const size_t older_size = field + (v4 ? sizeof(in_addr) : sizeof(in6_addr));
  if (message.size() < older_size) return SKB_DROP_REASON_PKT_TOO_SMALL;
  if (v4 && soc::checksum(message)) return SKB_DROP_REASON_SKB_CSUM;
  if (v4 && message[0] != kIgmpQuery) return SKB_CONSUMED;
  const bool has_sources = message.size() > older_size;
  if ((has_sources && message.size() < older_size + kSourcesFieldsSize) ||
      (!v4 && (ipv6_hdr(&skb)->hop_limit != 1 || !source_of(skb).is_link_local()))) {
    return SKB_DROP_REASON_INVALID_PROTO;
  }
  const unsigned code = v4 ? message[1] : soc::load_be16(&message[4]);
  query = {v4 ? soc::load<__be32>(&message[field]) : IpAddress::load_v6(&message[field]),
           has_sources ? GroupVersion::kWithSources : GroupVersion::kWithLeaving,
           (has_sources ? decode_time(code, v4 ? 4 : 12) : code) * (v4 ? 100ms : 1ms)};
  if (v4 && !has_sources && !code)
    query = {IpAddress(0), GroupVersion::kWithoutLeaving, kIgmpV1Patience};
  return SKB_NOT_DROPPED_YET;
}

void send_group_report(net_device& dev, const IpAddress& group, GroupNews news,
                       GroupVersion version) {
  const Protocol& protocol = group.is_v4() ? kIgmp : kMld;
  IpAddress to = protocol.newer_routers;
  std::vector<u8> message{protocol.report, 0, 0, 0, 0, 0, 0, 1, static_cast<u8>(news), 0, 0, 0};
  if (version != GroupVersion::kWithSources) {
    const bool leaves = news == GroupNews::kLeft;
    const bool is_first = version == GroupVersion::kWithoutLeaving;
    if (leaves && is_first) return;
    to = leaves ? protocol.all_routers : group;
    message.assign(protocol.group_field, 0);
    message[0] = leaves ? protocol.leave : is_first ? kIgmpV1Report : protocol.older_report;
  }
  message.insert(message.end(), group.bytes().begin(), group.bytes().end());

  // MLD comes from the link-local address.
  const IpAddress peer = group.is_v4() ? to : IpAddress::v6(0xfe80ULL << 48, 0);
  const IpPath path{&dev, source_address(dev, peer), to, to};
  constexpr int kRoomForAlert = 8;
  sk_buff* skb = allocate_ip_packet(path, kRoomForAlert + message.size());
  if (!skb) return;
  skb_reserve(skb, kRoomForAlert);
  skb_put_data(skb, message.data(), message.size());
  group.is_v4() ? send_igmp(skb, path) : send_mld(skb, path);
}

}  // namespace drydock
