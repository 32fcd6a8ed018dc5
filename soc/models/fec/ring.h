// Buffer descriptors, and the MAC's place in a ring of them.
#pragma once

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
  Ring(Dram& dram, const Register& start) : dram_(dram), start_(start) {
    dram.rings.push_back(&shape_);
  }
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() { std::erase(dram_.rings, &shape_); }

  // Descriptors are short until ECR.EN1588 is set, and big-endian until ECR.DBSWP is.
  void set_format(bool enhanced, bool little_endian) {
    stride_ = enhanced ? kEnhancedSize : kLegacySize;
    is_big_endian_ = !little_endian;
  }
  bool enhanced() const { return stride_ == kEnhancedSize; }
  void rewind() { shape_.start = next_ = PhysAddr(start_.value()); }
  void stop() {
    rewind();
    shape_.running = false;
  }
  void ring_doorbell() {
    shape_.stride = stride_;
    shape_.owner_byte = is_big_endian_ ? 0 : 3;
    dram_.ring_doorbell(shape_);
  }

  // These are false on a bus error.
  [[nodiscard]] bool fetch(Descriptor& descriptor) {
    if (!dram_.is_plain(next_, stride_) && !reach_slowly(false)) [[unlikely]]
      return false;
    const uint8_t* from = Dram::uncached(next_);
    // By halves, as drivers store them: the host stalls on a load that is wider than those stores.
    descriptor = {load<uint16_t>(from), load<uint16_t>(from + 2), load<PhysAddr>(from + 4),
                  enhanced() ? load<uint32_t>(from + 8) : 0};
    if (is_big_endian_) [[unlikely]] {
      descriptor = {load_be16(from + 2), load_be16(from), PhysAddr(load_be32(from + 4)),
                    __builtin_bswap32(descriptor.extended_status)};
    }
    if (descriptor.status & Descriptor::kOwnedByMac) shape_.running = true;
    return true;
  }

  // Hands the current descriptor back to the driver and moves to the next.
  [[nodiscard, gnu::always_inline]] bool close(const Descriptor& descriptor) {
    if (!dram_.is_plain(next_, stride_) && !reach_slowly(true)) [[unlikely]]
      return false;
    const uint32_t status = descriptor.status & ~Descriptor::kOwnedByMac;
    const auto write = [&, to = Dram::uncached(next_), all = enhanced()](auto store_word) {
      store_word(to, status << 16 | descriptor.length);
      if (!all) return;
      store_word(to + 8, descriptor.extended_status);
      store_word(to + 12, descriptor.protocol_info);
      store_word(to + 16, descriptor.update_status);
      store_word(to + 20, descriptor.timestamp);
    };
    if (is_big_endian_) [[unlikely]] {
      write([](uint8_t* to, uint32_t word) { store_be32(to, word); });
    } else {
      write([](uint8_t* to, uint32_t word) { store(to, word); });
    }
    ++shape_.closed;
    next_ = status & Descriptor::kWrap ? PhysAddr(start_.value()) : next_ + stride_;
    return true;
  }

 private:
  static constexpr uint32_t kLegacySize = 8;
  static constexpr uint32_t kEnhancedSize = 32;

  [[gnu::cold, gnu::noinline]] bool reach_slowly(bool writes) {
    return writes ? dram_.begin_write(next_, stride_) != nullptr
                  : dram_.reach(next_, stride_, false);
  }

  Dram& dram_;
  const Register& start_;
  PhysAddr next_{};
  uint32_t stride_ = kLegacySize;
  bool is_big_endian_ = true;
  DescriptorRing shape_{.owner_mask = Descriptor::kOwnedByMac >> 8};
};

}  // namespace drydock::soc::fec
