#pragma once

#include "soc/board.h"
#include "soc/bytes.h"

namespace drydock::soc::arm {

// A load or store by ARM code in a block of registers, at most a word at a time.
inline BusFault access_registers(const Board::Window& window, PhysAddr address, MutableBytes bytes,
                                 bool writes) {
  uint32_t offset = window.offset + (raw(address) - raw(window.range.start));
  for (uint32_t size = 0; !bytes.empty(); bytes = bytes.subspan(size), offset += size) {
    size = std::bit_floor(std::min<size_t>(bytes.size(), 4));
    uint32_t value = 0;
    std::memcpy(&value, bytes.data(), size);
    const BusFault fault = writes ? window.device->write(offset, size, value)
                                  : window.device->read(offset, size, value);
    if (fault != BusFault::kNone) return fault;
    std::memcpy(bytes.data(), &value, size);
  }
  return BusFault::kNone;
}

}  // namespace drydock::soc::arm
