// ICMP and ICMPv6 errors, which differ only in their numbers and sizes.
#include <algorithm>

#include "linux/icmp.h"
#include "net/ipv4/ipv4.h"
#include "net/ipv4/options.h"
#include "net/ipv6/ipv6.h"

namespace drydock {
namespace {

constexpr size_t kLongestIpv4Error = 576;  // RFC 1812 section 4.3.2.3
constexpr u8 kTosBits = 0x1e;

struct Code {
  u8 type;
  u8 code;
};

// In the order of Complaint; IPv4, then IPv6.
constexpr std::array<std::pair<Code, Code>, 8> kCodes{{{{3, 0}, {1, 0}},
                                                       {{3, 2}, {4, 1}},
                                                       {{3, 3}, {1, 4}},
                                                       {{3, 4}, {2, 0}},
                                                       {{11, 0}, {3, 0}},
                                                       {{11, 1}, {3, 1}},
                                                       {{12, 0}, {4, 0}},
                                                       {{12, 0}, {4, 2}}}};

// Like Linux, allows each host a burst of six errors and then one a second.
bool may_send_error(const IpAddress& peer) {
  constexpr Time kInterval = 1s;
  constexpr int kBurst = 6;
  struct Bucket {
    IpAddress peer;
    Time full_at;
  };
  static std::array<Bucket, 256> buckets;
  Bucket& bucket = buckets[peer.hash() >> 56];
  if (bucket.peer != peer) bucket = {peer, {}};
  if (bucket.full_at - now() > (kBurst - 1) * kInterval) return false;
  bucket.full_at = std::max(bucket.full_at, now()) + kInterval;
  return true;
}

// An error about an error could go to and fro for ever.
bool is_error_or_later_fragment(const sk_buff& skb) {
  const bool v4 = is_ipv4(skb);
  if (v4 && be16_to_cpu(ip_hdr(&skb)->frag_off) & IP_OFFSET) return true;
  if (v4 ? ip_hdr(&skb)->protocol != IPPROTO_ICMP : ipv6_hdr(&skb)->nexthdr != IPPROTO_ICMPV6)
    return false;
  u8 type = 0;
  const int header_size = v4 ? ip_hdrlen(&skb) : sizeof(ipv6hdr);
  if (skb_copy_bits(&skb, skb_network_offset(&skb) + header_size, &type, 1)) return true;
  return v4 ? type != ICMP_ECHO && type != ICMP_ECHOREPLY &&
                  (type < ICMP_TIMESTAMP || type > NR_ICMP_TYPES)
            : type < kIcmpv6EchoRequest;
}

}  // namespace

void complain(const sk_buff& offender, Complaint complaint, u32 detail) {
  const AddressKind to = kind_of(destination_of(offender));
  if (offender.pkt_type != PACKET_HOST || to == AddressKind::kBroadcast ||
      to == AddressKind::kMulticast || source_of(offender).is_any() ||
      is_error_or_later_fragment(offender)) {
    return;
  }
  const std::optional<IpPath> path = path_back(offender);
  const bool is_exempt = complaint == Complaint::kTooBig || offender.dev->flags & IFF_LOOPBACK;
  if (!path || (!is_exempt && !may_send_error(path->destination))) return;

  const bool v4 = is_ipv4(offender);
  const std::optional<std::vector<u8>> options =
      v4 && complaint != Complaint::kBadField
          ? options_for_reply(*ip_hdr(&offender), path->source.v4())
          : std::vector<u8>();
  if (!options) return;
  const int start = skb_network_offset(&offender);
  const size_t room = std::min<size_t>(v4 ? kLongestIpv4Error : IPV6_MIN_MTU, path->dev->mtu) -
                      ip_header_size(path->source) - options->size() - sizeof(icmphdr);
  const size_t quoted = std::min<size_t>(offender.len - start, room);
  sk_buff* skb = allocate_ip_packet(*path, sizeof(icmphdr) + quoted);
  if (!skb) return;
  const auto& codes = kCodes[static_cast<size_t>(complaint)];
  const auto [type, code] = v4 ? codes.first : codes.second;
  soc::store(skb_put(skb, sizeof(icmphdr)),
             icmphdr{.type = type, .code = code, .un = {.gateway = cpu_to_be32(detail)}});
  skb_copy_bits(&offender, start, skb_put(skb, quoted), static_cast<int>(quoted));
  if (!v4) return icmpv6_send(skb, *path);
  fill_icmp_checksum(*skb);
  ipv4_send_specially(skb, *path, IPPROTO_ICMP,
                      (ip_hdr(&offender)->tos & kTosBits) | kInternetworkControl, kDefaultHopLimit,
                      *options);
}

}  // namespace drydock
