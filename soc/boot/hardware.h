// The models that only a boot from reset needs. Their nodes are disabled in other runs.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace drydock::soc {

inline constexpr std::array kBootCompatibles{"fsl,imx6ul-mmdc", "fsl,imx6ul-src"};

class DdrController {
 public:
  virtual ~DdrController() = default;
  // The first step of its set-up that has not been done. Empty once DDR works.
  virtual std::string missing_step() const = 0;
};

// Each is the upper half of BOOT_CFG1.
enum class BootDevice : uint8_t { kNor = 0x0, kSd = 0x4, kNand = 0x8 };

class BootPins {
 public:
  virtual ~BootPins() = default;
  // Sets the board's switches to boot from this device.
  virtual void strap(BootDevice device) = 0;
};

}  // namespace drydock::soc
