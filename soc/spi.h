// Chips on an SPI bus. Each is a child of its controller's node, with its chip select in `reg`.
#pragma once

#include <cstdint>

namespace drydock::soc {

class SpiTarget {
 public:
  virtual ~SpiTarget() = default;
  // Its chip select has become active, or inactive.
  virtual void selected() {}
  virtual void deselected() {}
  // Eight clocks: takes the byte on MOSI, and gives the one that it put on MISO meanwhile.
  virtual uint8_t exchange(uint8_t byte) = 0;
  // Bit 1 of the mode is the clock's polarity, and bit 0 its phase.
  virtual bool works_in_mode(unsigned mode) const { return true; }
};

}  // namespace drydock::soc
