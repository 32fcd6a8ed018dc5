// Buffer descriptors, and the MAC's place in a ring of them.
#pragma once

#include <array>

#include "soc/bytes.h"
#include "soc/models/fec/registers.h"

namespace drydock::soc::fec {

// The legacy format is the first 8 bytes. The enhanced one is all of this, padded to 32.
struct Descriptor {
  // Bits of `status` in both directions.
  static constexpr uint16_t kOwnedByMac = 0x8000;  // E when receiving, R when transmitting.
  static constexpr uint16_t kWrap = 0x2000;
  static constexpr uint16_t kLast = 0x0800;
  static constexpr uint32_t kUpdateDone = 1U << 31;  // BDU

  uint16_t length;
  uint16_t status;
  PhysAddr buffer;
  uint32_t extended_status;
  uint32_t protocol_info;
  uint32_t update_status;
  uint32_t timestamp;
};

class Ring {
 public:
  Ring(Dram& dram, const Registers& registers, const Register& start)
      : dram_(dram), registers_(registers), start_(start) {
    dram.rings.push_back(&shape_);
  }
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() { std::erase(dram_.rings, &shape_); }

  bool enhanced() const { return registers_.en1588.get(); }
  void rewind() { shape_.start = next_ = PhysAddr(start_.value()); }
  void stop() {
    rewind();
    shape_.running = false;
  }
  void ring_doorbell() {
    shape_.stride = stride();
    shape_.owner_byte = registers_.dbswp ? 3 : 0;
    dram_.ring_doorbell(shape_);
  }

  // These are false on a bus error.
  [[nodiscard]] bool fetch(Descriptor& descriptor) {
    if (!dram_.reach(next_, stride(), false)) return false;
    const uint32_t first = word(0);
    descriptor = {static_cast<uint16_t>(first), static_cast<uint16_t>(first >> 16),
                  PhysAddr(word(1)), enhanced() ? word(2) : 0};
    if (descriptor.status & Descriptor::kOwnedByMac) shape_.running = true;
    return true;
  }

  // Hands the current descriptor back to the driver and moves to the next.
  [[nodiscard]] bool close(const Descriptor& descriptor) {
    const uint32_t status = descriptor.status & ~Descriptor::kOwnedByMac;
    uint8_t* to = dram_.begin_write(next_, stride());
    if (!to) return false;
    const std::array<uint32_t, 4> extension{descriptor.extended_status, descriptor.protocol_info,
                                            descriptor.update_status, descriptor.timestamp};
    store(to, in_order(status << 16 | descriptor.length));
    if (enhanced()) store(to + kLegacySize, extension);
    for (size_t i = 0; enhanced() && !registers_.dbswp && i < extension.size(); ++i)
      store(to + kLegacySize + 4 * i, in_order(extension[i]));
    ++shape_.closed;
    next_ = status & Descriptor::kWrap ? PhysAddr(start_.value()) : next_ + stride();
    return true;
  }

 private:
  static constexpr size_t kLegacySize = 8;

  size_t stride() const { return enhanced() ? 32 : kLegacySize; }

  // Descriptors are big-endian until ECR.DBSWP is set.
  uint32_t in_order(uint32_t value) const {
    return registers_.dbswp ? value : __builtin_bswap32(value);
  }
  uint32_t word(size_t index) const {
    return in_order(load<uint32_t>(Dram::uncached(next_ + 4 * index)));
  }

  Dram& dram_;
  const Registers& registers_;
  const Register& start_;
  PhysAddr next_{};
  DescriptorRing shape_{.owner_mask = Descriptor::kOwnedByMac >> 8};
};

}  // namespace drydock::soc::fec
