// The headers of an i.MX boot image: the image vector table (IVT), the boot data and the device
// configuration data (DCD).
#pragma once

#include <optional>
#include <vector>

#include "soc/address.h"
#include "soc/bytes.h"

namespace drydock::soc {

struct DcdCommand {
  enum Kind : uint8_t {
    kWrite,
    kClear,
    kSet,
    kAwaitAllClear,
    kAwaitAnyClear,
    kAwaitAllSet,
    kAwaitAnySet
  };

  Kind kind;
  uint32_t width;  // In bytes.
  PhysAddr address;
  uint32_t value;
  std::optional<uint32_t>
      polls;  // After which a wait gives up, and the rest of the DCD is skipped.
};

struct BootImage {
  PhysAddr entry;
  AddressRange load;  // Where the start of the medium goes, and how much of it.
  std::vector<DcdCommand> dcd;
};

inline constexpr uint8_t kIvtTag = 0xd1;

// `start` is as much of the start of the medium as the ROM can see. Throws an InputError, which
// names the field at fault.
BootImage parse_boot_image(Bytes start, uint32_t ivt_offset);

}  // namespace drydock::soc
