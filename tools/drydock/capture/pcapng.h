// The numbers of draft-ietf-opsawg-pcapng.
#pragma once

#include <cstdint>

namespace drydock::pcapng {

enum Block : uint32_t {
  kInterfaceDescription = 1,
  kObsoletePacket = 2,
  kSimplePacket = 3,
  kEnhancedPacket = 6,
  kSectionHeader = 0x0a0d'0d0a,
};

enum Option : uint16_t {
  kEndOfOptions = 0,
  kComment = 1,
  kPacketFlags = 2,
  kTimeResolution = 9,
  kFcsLength = 13,
  kTimeOffset = 14,
};

inline constexpr uint32_t kByteOrderMagic = 0x1a2b'3c4d;
inline constexpr uint16_t kMajorVersion = 1;

}  // namespace drydock::pcapng
