// Chips on an I2C bus. Each is a child of its controller's node, with its address in `reg`.
#pragma once

#include "soc/device.h"

namespace drydock::soc {

// A chip that sees the bus byte by byte. The two that give a bool say whether it acknowledges.
class I2cTarget {
 public:
  virtual ~I2cTarget() = default;
  // Its address has followed a start or a repeated start.
  virtual bool addressed(bool for_reading) = 0;
  virtual bool take_byte(uint8_t byte) = 0;
  virtual uint8_t give_byte() = 0;
  virtual void stopped() {}
};

// The usual kind: the first byte written chooses an offset among its registers, and each further
// byte moves on by one. A register that is wider than a byte travels high byte first.
class I2cChip : public Device, public I2cTarget {
 public:
  using Device::Device;

  bool addressed(bool for_reading) override;
  bool take_byte(uint8_t byte) override;
  uint8_t give_byte() override;

 private:
  uint32_t width() const;

  bool expects_offset_ = false;
  uint32_t offset_ = 0;
  uint32_t bytes_done_ = 0;  // Of the register at that offset.
  uint32_t shifter_ = 0;
};

}  // namespace drydock::soc
