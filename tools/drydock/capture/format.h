// What a reader of one file format gives.
#pragma once

#include "soc/clock.h"
#include "tools/drydock/capture/input.h"

namespace drydock {

// The numbers that capture files use, from tcpdump.org's list of link types.
enum class LinkType : uint16_t {
  kBsdLoopback = 0,
  kEthernet = 1,
  kOldRawIp = 12,  // Linux's number, from before link types were the same everywhere.
  kRawIp = 101,
  kWifi = 105,
  kOpenBsdLoopback = 108,
  kCooked = 113,
  kRadiotap = 127,
  kIpv4 = 228,
  kIpv6 = 229,
  kCooked2 = 276,
};

// libpcap's own limit.
inline constexpr uint32_t kLongestCapturedFrame = 262'144;

struct CapturedFrame {
  soc::Time time;  // Since 1970.
  soc::Bytes bytes;
  uint32_t length = 0;  // Before the snapshot length cut it.
  LinkType link = LinkType::kEthernet;
  uint8_t fcs_size = 0;
};

// Opening and reading throw an InputError that says what is wrong, without the file's name.
class CaptureFormat {
 public:
  virtual ~CaptureFormat() = default;
  // The frame stays valid until the next call. False at the end.
  virtual bool next(CapturedFrame& frame) = 0;
};

std::unique_ptr<CaptureFormat> open_pcap(Input input);
std::unique_ptr<CaptureFormat> open_pcapng(Input input);

}  // namespace drydock
