// A driver's loads and stores: the run-time half of the compiler's checks (drydock/sanitizer.h).
#include <unistd.h>

#include <list>
#include <span>

#include "drydock/sanitizer.h"
#include "kernel/check/checkers.h"
#include "kernel/check/shadow.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"
#include "linux/skbuff.h"

namespace drydock {
namespace {

// Enough for the shadow of what is near, so that a debugger seldom sees a fault that maps more.
constexpr size_t kNearby = 64 << 20;

// Each task's stack lies within one aligned block of this size.
constexpr uintptr_t kStackSlot = 1 << 20;

// Never destroyed: at exit(), modules take their tables back after this program's destructors.
auto& globals = *new std::list<std::span<const __sanitized_global>>;

const char* verb(bool writes) { return writes ? "writes" : "reads"; }

void report_global_access(const char* bad, size_t size, bool writes) {
  for (const auto& table : globals) {
    for (const __sanitized_global& each : table) {
      const size_t offset = bad - each.start;
      if (offset >= each.size_with_red_zone) continue;
      return report(Kind::kOutOfBounds, "%s %zu bytes, reaching offset %zu of '%s', which has %lu",
                    verb(writes), size, offset, each.name, each.size);
    }
  }
  report(Kind::kOutOfBounds, "%s %zu bytes, reaching outside a variable on the stack", verb(writes),
         size);
}

void reserve_around(const void* address) {
  shadow::reserve(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(address) - kNearby),
                  2 * kNearby);
}

}  // namespace

void watch_accesses() {
  shadow::reserve(soc::Dram::cached(dram->range().start), dram->range().size);
  shadow::reserve(soc::Dram::uncached(dram->range().start), dram->range().size);
  shadow::reserve(pfn_to_page(PFN_DOWN(raw(dram->range().start))), kNearby);
  shadow::reserve(__builtin_frame_address(0), kNearby);
  reserve_around(&cpu);
  reserve_around(sbrk(0));
  reserve_around(stdout);
  if (!checks_on) return;
  observe<event::Touched>([](event::Touched& e) {
    if (*shadow::of(e.object)) check_range(e.object, 1, true);
  });
  observe<event::PacketReceived>([](event::PacketReceived& e) {
    if (*shadow::of(e.skb)) return check_range(e.skb, 1, true);
    if (!shadow::is_good(e.skb->data, skb_headlen(e.skb)))
      check_range(e.skb->data, skb_headlen(e.skb), false);
  });
}

void check_range(const void* start, size_t size, bool writes) {
  const char* bad = checks_on ? shadow::first_marked(start, size) : nullptr;
  if (!bad) return;
  switch (*shadow::of(bad)) {
    case shadow::kCoherent:
      if (*shadow::of(bad + size - 1) == shadow::kCoherent)
        return note_coherent_access(start, size, writes, calling_site().inner);
      return report_heap_access(bad + size - 1, size, writes);
    case shadow::kDeviceReads:
      if (!writes) return;
      [[fallthrough]];
    case shadow::kDeviceWrites: return report_device_buffer_access(bad, writes);
    default:
      return is_dram_pointer(bad) || is_coherent_pointer(bad)
                 ? report_heap_access(bad, size, writes)
                 : report_global_access(bad, size, writes);
  }
}

void __check_range(const void* start, size_t size, bool writes) {
  check_range(start, size, writes);
}

void __add_globals(const __sanitized_global* table, size_t count) {
  if (!checks_on) return;
  for (const __sanitized_global& each : globals.emplace_back(table, count))
    shadow::mark_object(each.start, each.size, each.size_with_red_zone, shadow::kAfterGlobal);
}

void __remove_globals(const __sanitized_global* table, size_t count) {
  if (!globals.remove_if([table](const auto& each) { return each.data() == table; })) return;
  for (const __sanitized_global& each : std::span(table, count))
    shadow::mark(each.start, each.size_with_red_zone, shadow::kGood);
}

void __unmark_stack() {
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  shadow::mark(__builtin_frame_address(0), ALIGN(here, kStackSlot) - here, shadow::kGood);
}

void* linux_memcpy(void* to, const void* from, size_t size) {
  return linux_memmove(to, from, size);
}

void* linux_memmove(void* to, const void* from, size_t size) {
  if (checks_on && !(shadow::is_good(from, size) && shadow::is_good(to, size))) {
    check_range(from, size, false);
    check_range(to, size, true);
  }
  return std::memmove(to, from, size);
}

void* linux_memset(void* to, int byte, size_t size) {
  check_range(to, size, true);
  return std::memset(to, byte, size);
}

int linux_memcmp(const void* a, const void* b, size_t size) {
  check_range(a, size, false);
  check_range(b, size, false);
  return std::memcmp(a, b, size);
}

char* linux_strcpy(char* to, const char* from) {
  return static_cast<char*>(linux_memmove(to, from, std::strlen(from) + 1));
}

}  // namespace drydock
