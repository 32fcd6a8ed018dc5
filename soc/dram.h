// DRAM, and the CPU's data cache in front of it.
//
// DMA on this SoC is not cache coherent, so memory has two views. The CPU normally works on the
// cached one and bus masters on the uncached one. The cache is the least helpful that silicon
// allows: it holds every line for ever, so bytes cross only at clean() and invalidate().
#pragma once

#include <cstring>
#include <span>

#include "soc/address.h"
#include "soc/host_memory.h"

namespace drydock::soc {

class Dram {
 public:
  static constexpr size_t kCacheLine = 64;
  static constexpr size_t kPage = 4096;
  // The low 32 bits of a pointer into either view are the physical address.
  static constexpr uintptr_t kCachedView = 0x4000'0000'0000;
  static constexpr uintptr_t kUncachedView = 0x4001'0000'0000;

  explicit Dram(AddressRange range);

  const AddressRange& range() const { return range_; }
  static uint8_t* cached(PhysAddr address) {
    return reinterpret_cast<uint8_t*>(kCachedView + raw(address));
  }
  static uint8_t* uncached(PhysAddr address) {
    return reinterpret_cast<uint8_t*>(kUncachedView + raw(address));
  }

  // Bus-master access. False is a bus error: the bytes are not all in DRAM.
  [[nodiscard]] bool read(PhysAddr address, std::span<uint8_t> bytes) const {
    if (!range_.contains(address, bytes.size())) return false;
    std::memcpy(bytes.data(), uncached(address), bytes.size());
    return true;
  }
  [[nodiscard]] bool write(PhysAddr address, std::span<const uint8_t> bytes) {
    if (!range_.contains(address, bytes.size())) return false;
    if (!bytes.empty() && !bypassed(page_of(address))) mark_stale(address, bytes.size());
    std::memcpy(uncached(address), bytes.data(), bytes.size());
    return true;
  }

  // Lets devices see what the CPU wrote.
  static void clean(AddressRange range) {
    std::memcpy(uncached(range.start), cached(range.start), range.size);
  }
  // Lets the CPU see what devices wrote, in whole cache lines.
  void invalidate(AddressRange range);
  // Forgets what devices wrote earlier, so that a new transfer starts afresh.
  void forget_device_writes(AddressRange range);
  // Says whether the CPU reaches these whole pages through the uncached view.
  void set_cache_bypass(AddressRange pages, bool bypass);

 private:
  size_t page_of(PhysAddr address) const { return (raw(address) - raw(range_.start)) / kPage; }
  uint8_t& bypassed(size_t page) const { return bypass_flags_.data()[page]; }
  uint64_t& stale_lines(size_t page) const {
    return reinterpret_cast<uint64_t*>(stale_lines_.data())[page];
  }
  template <class Visit>
  void for_each_page(AddressRange range, Visit visit);
  void mark_stale(PhysAddr address, size_t size);

  AddressRange range_;
  HostMemory cached_;
  HostMemory uncached_;
  // A bit for each line that a device wrote, so that invalidate() copies only those.
  HostMemory stale_lines_;
  HostMemory bypass_flags_;
};

}  // namespace drydock::soc
