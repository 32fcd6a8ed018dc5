// DRAM, and the CPU's data cache in front of it.
//
// DMA on this SoC is not cache coherent, so memory has two views. The CPU normally works on the
// cached one and bus masters on the uncached one. The cache is the least helpful that silicon
// allows: it holds every line for ever, so bytes cross only at clean() and invalidate().
#pragma once

#include <climits>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "soc/address.h"
#include "soc/bytes.h"
#include "soc/host_memory.h"

namespace drydock::soc {

// A bus master's ring of descriptors, described so that a driver's barriers can be checked.
// The model keeps it up to date.
struct DescriptorRing {
  static constexpr uint32_t kLargestStride = 32;

  PhysAddr start{};
  uint32_t stride = 1;
  uint32_t owner_byte = 0;  // With `owner_mask`, the bit that is set while the device has one.
  uint8_t owner_mask = 0;
  bool running = false;  // From the first descriptor that the device takes until it stops.
  uint32_t closed = 0;   // How many the device has written back.
};

class Dram {
 public:
  static constexpr size_t kCacheLine = 64;
  static constexpr size_t kPage = 4096;
  // They differ in a bit below 28 as well. AMD's first-level cache cannot hold two lines whose
  // addresses agree in all those, which makes a copy between the views take over twice as long.
  static constexpr uintptr_t kCachedView = 0x4000'0000'0000;
  static constexpr uintptr_t kUncachedView = 0x4001'0400'0000;

  explicit Dram(AddressRange range);

  const AddressRange& range() const { return range_; }
  static uint8_t* cached(PhysAddr address) {
    return reinterpret_cast<uint8_t*>(kCachedView + raw(address));
  }
  static uint8_t* uncached(PhysAddr address) {
    return reinterpret_cast<uint8_t*>(kUncachedView + raw(address));
  }

  // Bus-master access. False is a bus error: the bytes are not all in DRAM.
  [[nodiscard]] bool reach(PhysAddr address, size_t size, bool writes) const {
    if (accesses_to_error_ && !--accesses_to_error_) [[unlikely]]
      return false;
    if (size && !bypassed(address) && on_streaming_access)
      on_streaming_access(address, size, writes);
    return range_.contains(address, size);
  }
  [[nodiscard]] bool read(PhysAddr address, std::span<uint8_t> bytes) const {
    if (!reach(address, bytes.size(), false)) [[unlikely]]
      return false;
    copy({uncached(address), bytes.size()}, bytes.data());
    return true;
  }
  [[nodiscard]] bool write(PhysAddr address, std::span<const uint8_t> bytes) {
    uint8_t* to = begin_write(address, bytes.size());
    if (to) copy(bytes, to);
    return to;
  }
  // For a burst that is put together from pieces: where to store it, or null for a bus error.
  [[nodiscard]] uint8_t* begin_write(PhysAddr address, size_t size) {
    if (!reach(address, size, true)) [[unlikely]]
      return nullptr;
    if (size && !bypassed(address)) mark_stale(address, size);
    return uncached(address);
  }
  // True if an access to these bytes cannot fail, and is simply one to the uncached view. That is
  // so for nearly every descriptor.
  bool is_plain(PhysAddr address, size_t size) const {
    return bypassed(address) && raw(address) % kPage + size <= kPage && !accesses_to_error_;
  }

  // Lets devices see what the CPU wrote.
  static void clean(AddressRange range) {
    std::memcpy(uncached(range.start), cached(range.start), range.size);
  }
  // Lets the CPU see what devices wrote, in whole cache lines.
  void invalidate(AddressRange range);
  // Forgets what devices wrote earlier, so that a new transfer starts afresh.
  void forget_device_writes(AddressRange range) {
    for_each_word(
        range, [](uint8_t* bits, uint64_t lines) { store(bits, load<uint64_t>(bits) & ~lines); });
  }
  // Says whether the CPU reaches these whole pages through the uncached view.
  void set_cache_bypass(AddressRange pages, bool bypass);

  // Gives a bus error to one access: the next if `count` is 1, and so on.
  void fail_access(unsigned count) { accesses_to_error_ = count; }

  // The driver has told a device to look at its ring.
  void ring_doorbell(const DescriptorRing& ring) const {
    if (on_doorbell) on_doorbell(ring);
  }

  // A ring reaches from its start to the next ring's, or to the end of its allocation.
  AddressRange extent_of(const DescriptorRing& ring,
                         std::span<const AddressRange> allocations) const;

  // Models add their rings here.
  std::vector<const DescriptorRing*> rings;
  // For a checker. The second is told of bus masters' accesses outside the pages that bypass the
  // cache.
  void (*on_doorbell)(const DescriptorRing& ring) = nullptr;
  void (*on_streaming_access)(PhysAddr address, size_t size, bool writes) = nullptr;

 private:
  uint8_t& bypassed(PhysAddr address) const { return bypass_flags_.data()[raw(address) / kPage]; }
  uint8_t* stale_bits(size_t line) const { return stale_lines_.data() + line / CHAR_BIT; }
  // Calls visit(an unaligned word of stale_lines_, its bits for the lines that the range touches).
  template <class Visit>
  [[gnu::always_inline]] void for_each_word(AddressRange range, Visit visit) {
    constexpr size_t kLinesInWord = 64;
    if (!range.size) return;
    const size_t first = raw(range.start) / kCacheLine;
    size_t last =
        (size_t{raw(range.start)} + range.size - 1) / kCacheLine - first + first % CHAR_BIT;
    uint8_t* bits = stale_bits(first);
    uint64_t lines = ~uint64_t{0} << first % CHAR_BIT;
    for (; last >= kLinesInWord; last -= kLinesInWord, bits += sizeof lines) [[unlikely]]
      visit(bits, std::exchange(lines, ~uint64_t{0}));
    visit(bits, lines & ((uint64_t{2} << last) - 1));
  }
  void mark_stale(PhysAddr address, size_t size);

  AddressRange range_;
  HostMemory cached_;
  HostMemory uncached_;
  // These two cover the whole bus. The first has a bit for each line that a device wrote, so that
  // invalidate() copies only those.
  HostMemory stale_lines_;
  HostMemory bypass_flags_;
  mutable unsigned accesses_to_error_ = 0;
};

}  // namespace drydock::soc
