// The physical address space as the ARM CPU sees it with no kernel: memories and registers.
//
// The CPU's caches hold nothing here, so DMA needs no cache maintenance.
#pragma once

#include <stdexcept>

#include "soc/board.h"
#include "soc/boot/hardware.h"
#include "soc/bytes.h"

namespace drydock::soc {

// An access that silicon would never finish. The text goes on from the name of whoever made it.
class BusHang : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class SystemBus {
 public:
  static constexpr AddressRange kOcram{PhysAddr{0x0090'0000}, 128 << 10};
  static constexpr AddressRange kNor{PhysAddr{0x5000'0000}, 32 << 20};

  struct Memory {
    uint8_t* bytes = nullptr;  // Null if there is none. The rest of its page follows.
    bool writable = false;
  };

  explicit SystemBus(Board& board);

  // Solders on a NOR flash of kNor.size bytes, which programs can only read.
  void fit_nor(uint8_t* contents) { nor_ = contents; }

  // These two may throw a BusHang.
  Memory memory_at(PhysAddr address);
  // False if nothing answers, or the device refuses the access.
  bool access(PhysAddr address, MutableBytes bytes, bool writes);

  // The address, and the register that is there if there is one.
  std::string name_of(PhysAddr address) const;
  Board& board() const { return board_; }

 private:
  Board& board_;
  const DdrController* ddr_;
  std::vector<uint8_t> ocram_ = std::vector<uint8_t>(kOcram.size);
  uint8_t* nor_ = nullptr;
};

// The board's first model that is a T, or null.
template <class T>
T* find_device(const Board& board) {
  for (const auto& device : board.devices()) {
    if (auto* found = dynamic_cast<T*>(device.get())) return found;
  }
  return nullptr;
}

}  // namespace drydock::soc
