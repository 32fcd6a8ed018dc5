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
    bool written = set_words<1>(0, {status << 16 | descriptor.length});
    if (enhanced()) {
      written = written && set_words<4>(2, {descriptor.extended_status, descriptor.protocol_info,
                                            descriptor.update_status, descriptor.timestamp});
    }
    ++shape_.closed;
    next_ = status & Descriptor::kWrap ? PhysAddr(start_.value()) : next_ + stride();
    return written;
  }

 private:
  size_t stride() const { return enhanced() ? 32 : 8; }

  // Descriptors are big-endian until ECR.DBSWP is set.
  uint32_t in_order(uint32_t value) const {
    return registers_.dbswp ? value : __builtin_bswap32(value);
  }
  uint32_t word(size_t index) const {
    return in_order(load<uint32_t>(Dram::uncached(next_ + 4 * index)));
  }
  template <size_t kCount>
  bool set_words(size_t index, std::array<uint32_t, kCount> values) {
    for (uint32_t& value : values) value = in_order(value);
    return dram_.write(next_ + 4 * index, std::bit_cast<std::array<uint8_t, 4 * kCount>>(values));
  }

  Dram& dram_;
  const Registers& registers_;
  const Register& start_;
  PhysAddr next_{};
  DescriptorRing shape_{.owner_mask = Descriptor::kOwnedByMac >> 8};
};

}  // namespace drydock::soc::fec
