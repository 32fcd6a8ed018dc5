#include "tools/drydock/capture/link.h"

#include <pcap/pcap.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "soc/frame_layout.h"

namespace drydock {
namespace {

using soc::Bytes;
using soc::EtherType;
using Payload = std::optional<soc::EthernetPayload>;

constexpr uint16_t kSmallestEtherType = 0x0600;

// BSD's numbers for address families differ by system and byte order; the IP version does not.
Payload ip_at(Bytes frame, size_t offset) {
  const int version = offset < frame.size() ? frame[offset] >> 4 : 0;
  if (version != 4 && version != 6) return std::nullopt;
  return {{version == 4 ? EtherType::kIpv4 : EtherType::kIpv6, offset}};
}

Payload typed_at(Bytes frame, size_t type, size_t offset) {
  if (frame.size() < offset || soc::load_be16(&frame[type]) < kSmallestEtherType)
    return std::nullopt;
  return {{EtherType{soc::load_be16(&frame[type])}, offset}};
}

// An 802.11 data frame that is not encrypted has an LLC/SNAP header (RFC 1042) after its own.
Payload wifi_at(Bytes frame, size_t start) {
  constexpr std::array<uint8_t, 6> kSnap{0xaa, 0xaa, 3, 0, 0, 0};
  if (frame.size() < start + 2 || (frame[start] & 0x0c) != 0x08) return std::nullopt;
  const bool has_qos = frame[start] & 0x80;
  const uint8_t flags = frame[start + 1];
  const size_t size =
      24 + ((flags & 3) == 3 ? 6 : 0) + (has_qos ? 2 : 0) + (has_qos && flags & 0x80 ? 4 : 0);
  // Some adapters pad the header to a multiple of four.
  for (const size_t snap : {start + size, start + (size + 3) / 4 * 4}) {
    if (frame.size() >= snap + 8 && std::ranges::equal(frame.subspan(snap, kSnap.size()), kSnap))
      return typed_at(frame, snap + 6, snap + 8);
  }
  return std::nullopt;
}

using Finder = Payload (*)(Bytes);

Finder finder_for(LinkType link) {
  switch (link) {
    case LinkType::kBsdLoopback:
    case LinkType::kOpenBsdLoopback: return [](Bytes frame) { return ip_at(frame, 4); };
    case LinkType::kOldRawIp:
    case LinkType::kRawIp:
    case LinkType::kIpv4:
    case LinkType::kIpv6: return [](Bytes frame) { return ip_at(frame, 0); };
    case LinkType::kCooked: return [](Bytes frame) { return typed_at(frame, 14, 16); };
    case LinkType::kCooked2: return [](Bytes frame) { return typed_at(frame, 0, 20); };
    case LinkType::kWifi: return [](Bytes frame) { return wifi_at(frame, 0); };
    case LinkType::kRadiotap:
      return [](Bytes frame) {
        return frame.size() < 4 ? std::nullopt : wifi_at(frame, soc::load<uint16_t>(&frame[2]));
      };
    default: return nullptr;
  }
}

}  // namespace

bool is_convertible(LinkType link) { return link == LinkType::kEthernet || finder_for(link); }

std::string link_name(LinkType link) {
  // libpcap has numbers of its own for these.
  const std::map<int, int> differing{{100, DLT_ATM_RFC1483},
                                     {101, DLT_RAW},
                                     {102, DLT_SLIP_BSDOS},
                                     {103, DLT_PPP_BSDOS},
                                     {106, DLT_ATM_CLIP}};
  const int number = static_cast<int>(link);
  const char* name =
      pcap_datalink_val_to_description(differing.contains(number) ? differing.at(number) : number);
  return name ? name : "number " + std::to_string(number);
}

bool convert_to_ethernet(LinkType link, Bytes frame, std::vector<uint8_t>& converted) {
  const Finder find = finder_for(link);
  const Payload payload = find ? find(frame) : std::nullopt;
  if (!payload) return false;
  converted.assign(soc::kEthernetHeaderSize, 0);
  soc::store_be16(&converted[12], static_cast<uint16_t>(payload->type));
  const Bytes rest = frame.subspan(payload->offset);
  converted.insert(converted.end(), rest.begin(), rest.end());
  return true;
}

}  // namespace drydock
