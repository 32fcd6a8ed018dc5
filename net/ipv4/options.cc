#include "net/ipv4/options.h"

#include <bitset>

#include "net/ipv4/ipv4.h"

namespace drydock {
namespace {

enum Kind : u8 {
  kEnd = 0,
  kNoOperation = 1,
  kRecordRoute = 7,
  kTimestamp = 68,
  kLooseRoute = 131,
  kStrictRoute = 137,
  kRouterAlert = 148,
};
enum Field : u8 { kKind, kLength, kPointer, kFlags };
enum TimestampFlags : u8 { kTimesOnly = 0, kWithAddresses = 1, kAtGivenAddresses = 3 };

constexpr u8 kOneOverflow = 0x10;

// The offset of a byte that is wrong, if any is.
using Fault = std::optional<size_t>;

// The pointer counts from 1.
bool is_full(soc::Bytes option) { return option[kPointer] > option.size(); }
bool has_room(soc::Bytes option, size_t size) {
  return option[kPointer] - 1 + size <= option.size();
}
u8* free_slot(soc::MutableBytes option) { return &option[option[kPointer] - 1]; }

Fault record_route(soc::MutableBytes option, __be32 own) {
  if (option.size() <= kPointer) return kLength;
  if (option[kPointer] < 4) return kPointer;
  if (is_full(option)) return {};
  if (!has_room(option, sizeof own)) return kPointer;
  soc::store(free_slot(option), own);
  option[kPointer] += sizeof own;
  return {};
}

Fault record_time(soc::MutableBytes option, __be32 own) {
  if (option.size() <= kFlags) return kLength;
  if (option[kPointer] < 5) return kPointer;
  const u8 flags = option[kFlags] % kOneOverflow;
  if (is_full(option)) {
    if (flags == kAtGivenAddresses) return {};
    if (option[kFlags] > U8_MAX - kOneOverflow) return kFlags;
    option[kFlags] += kOneOverflow;
    return {};
  }
  const bool has_address = flags == kWithAddresses || flags == kAtGivenAddresses;
  const size_t size = has_address ? 8 : 4;
  if (!has_room(option, size)) return kPointer;
  if (flags == kWithAddresses) soc::store(free_slot(option), own);
  if (has_address ? kind_of(soc::load<__be32>(free_slot(option))) == AddressKind::kRemote
                  : flags != kTimesOnly) {
    return {};
  }
  soc::store_be32(free_slot(option) + size - 4, milliseconds_since_midnight());
  option[kPointer] += size;
  return {};
}

// Calls visit(option) for each that has a length, until one gives a fault.
template <class Byte, class Visit>
Fault for_each_option(std::span<Byte> header, Visit visit) {
  for (size_t at = sizeof(iphdr); at < header.size() && header[at] != kEnd;) {
    if (header[at] == kNoOperation) {
      ++at;
      continue;
    }
    const size_t size = at + kLength < header.size() ? header[at + kLength] : 0;
    if (size < 2 || at + size > header.size()) return at;
    if (const Fault fault = visit(header.subspan(at, size))) return at + *fault;
    at += size;
  }
  return {};
}

}  // namespace

skb_drop_reason receive_options(sk_buff& skb) {
  if (skb_cow_head(&skb, 0)) return SKB_DROP_REASON_NOMEM;
  iphdr& ip = *ip_hdr(&skb);
  const bool is_forwarded = kind_of(ip.daddr) == AddressKind::kRemote;
  const std::optional<IpPath> path = is_forwarded ? find_path(ip.daddr) : path_back(skb);
  const __be32 own = path ? path->source.v4() : 0;
  std::bitset<U8_MAX + 1> seen;
  const auto act_on = [&](soc::MutableBytes option) -> Fault {
    const u8 kind = option[kKind] == kStrictRoute ? u8{kLooseRoute} : option[kKind];
    const bool is_repeat = seen[kind];
    seen[kind] = true;
    switch (kind) {
      case kRecordRoute: return is_repeat ? kKind : record_route(option, own);
      case kTimestamp: return is_repeat ? kKind : record_time(option, own);
      case kLooseRoute:
        if (option.size() <= kPointer) return kLength;
        if (option[kPointer] < 4) return kPointer;
        return is_repeat ? kKind : Fault();
      case kRouterAlert: return option.size() < 4 ? kLength : Fault();
      default: return {};
    }
  };
  if (const Fault fault = for_each_option(soc::MutableBytes(skb.data, ip_hdrlen(&skb)), act_on)) {
    complain(skb, Complaint::kBadField, *fault << 24);
    return SKB_DROP_REASON_IP_INHDR;
  }
  fill_header_checksum(ip);
  return seen[kLooseRoute] ? SKB_DROP_REASON_NOT_SPECIFIED : SKB_NOT_DROPPED_YET;
}

std::optional<std::vector<u8>> options_for_reply(const iphdr& request, __be32 own) {
  std::vector<u8> options;
  const soc::Bytes header(reinterpret_cast<const u8*>(&request), request.ihl * size_t{4});
  const Fault fault = for_each_option(header, [&](soc::Bytes option) -> Fault {
    if (option[kKind] != kRecordRoute && option[kKind] != kTimestamp) return {};
    options.insert(options.end(), option.begin(), option.end());
    const soc::MutableBytes copy = soc::MutableBytes(options).last(option.size());
    if (copy.size() > kPointer && is_full(copy)) return {};
    return (option[kKind] == kRecordRoute ? record_route : record_time)(copy, own);
  });
  if (fault) return std::nullopt;
  options.resize(ALIGN(options.size(), 4), kEnd);
  return options;
}

}  // namespace drydock
