// The short-descriptor MMU (ARMv7-A Architecture Reference Manual, B3.5).
#pragma once

#include "soc/cpu/core.h"
#include "soc/cpu/system_bus.h"

namespace drydock::soc::arm {

// As the FS bits of DFSR and IFSR give it. For a second-level descriptor, add kSecondLevel.
enum FaultStatus : uint8_t {
  kNoFault = 0,
  kDebugEvent = 0x2,
  kSecondLevel = 0x2,
  kTranslationFault = 0x5,
  kExternalAbort = 0x8,
  kDomainFault = 0x9,
  kAbortOnWalk = 0xc,
  kPermissionFault = 0xd,
};

struct Translation {
  uint32_t fault = kNoFault;  // With the domain, as in DFSR.
  PhysAddr address{};
  bool writable = true;
};

struct Mmu {
  bool enabled = false;
  uint32_t ttbr0 = 0, ttbr1 = 0, ttbcr = 0, dacr = 0;

  Translation translate(SystemBus& bus, uint32_t address, Use use, bool privileged) const;
};

}  // namespace drydock::soc::arm
