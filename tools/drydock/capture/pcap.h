// The classic capture format (draft-ietf-opsawg-pcap), as its reader and its writer both need it.
#pragma once

#include <cstdint>

namespace drydock::pcap_file {

enum Magic : uint32_t {
  kMicroseconds = 0xa1b2'c3d4,
  kNanoseconds = 0xa1b2'3c4d,
  kLongRecords = 0xa1b2'cd34,  // From the tcpdump that some Linux distributions once patched.
};

inline constexpr uint16_t kMajorVersion = 2;
inline constexpr uint16_t kMinorVersion = 4;

struct Header {
  uint32_t magic;
  uint16_t major_version;
  uint16_t minor_version;
  uint32_t reserved_1;
  uint32_t reserved_2;
  uint32_t snapshot_length;
  uint32_t link;
};

struct Record {
  uint32_t seconds;
  uint32_t fraction;
  uint32_t size;
  uint32_t original_size;
};

}  // namespace drydock::pcap_file
