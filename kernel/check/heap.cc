// Every slab object and block of pages: who allocated it, who freed it, and who still points to it.
#include <link.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "kernel/check/checkers.h"
#include "kernel/check/shadow.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"
#include "kernel/module/loader.h"
#include "linux/skbuff.h"

namespace drydock {
namespace {

// What these allocate is their caller's to free. What any other function does is the kernel's.
// clang-format off
constexpr auto kAllocators = std::to_array<std::string_view>({
    "kmalloc", "krealloc", "kmem_cache_alloc", "kstrdup", "kstrndup", "kmemdup", "kasprintf",
    "memdup_user", "memdup_user_nul", "__vmalloc", "vmalloc_user", "kvmalloc", "alloc_pages",
    "__get_free_pages", "dma_alloc_coherent", "alloc_skb", "__netdev_alloc_skb",
    "__netdev_alloc_skb_ip_align", "napi_alloc_skb", "build_skb", "skb_clone", "skb_copy",
    "skb_copy_expand", "page_pool_create", "page_pool_alloc_pages", "alloc_netdev_mqs",
    "alloc_etherdev_mqs", "mdiobus_alloc", "mdiobus_alloc_size", "clk_get", "regulator_get",
    "regulator_get_optional"});
// clang-format on

// With its red zone, no object is smaller than this.
constexpr size_t kSmallestRoom = 64;

enum class Holder : uint8_t { kNobody, kAllocator, kKernel, kTransmitter };

// A record outlives its object, until another object starts at the same address.
struct Block {
  const char* start;
  uint32_t size;
  uint32_t room;
  Origin origin;
  Holder holder;
  Site taken;
  Site freed;

  bool live() const { return holder != Holder::kNobody; }
  bool is_drivers() const {
    return holder == Holder::kTransmitter ||
           (holder == Holder::kAllocator &&
            std::ranges::count(kAllocators, taken.function_called()));
  }
};

std::vector<Block> blocks(1);  // The first stands for none.
uint32_t* block_numbers;       // By physical address.

uint32_t& number_at(const void* object) {
  return block_numbers[virt_to_phys(object) / kSmallestRoom];
}

[[gnu::always_inline]] inline Block* block_at(const void* object) {
  Block* block = is_dram_pointer(object) ? &blocks[number_at(object)] : nullptr;
  return block && block->start == object ? block : nullptr;
}

const char* cached_view(const void* pointer) {
  return static_cast<const char*>(is_coherent_pointer(pointer) ? phys_to_virt(virt_to_phys(pointer))
                                                               : pointer);
}

const Block* latest_around(const char* address) {
  const Block* found = nullptr;
  for (const Block& each : blocks) {
    if (static_cast<size_t>(address - each.start) < each.room &&
        (!found || each.origin.serial > found->origin.serial))
      found = &each;
  }
  return found;
}

void on_allocated(event::Allocated& e) {
  uint32_t& number = number_at(e.object);
  if (!number) [[unlikely]] {
    number = blocks.size();
    blocks.emplace_back();
  }
  Block& block = blocks[number];
  block.start = static_cast<const char*>(e.object);
  block.size = e.size;
  block.room = e.room;
  block.origin = present_origin();
  block.holder = Holder::kAllocator;
  block.taken = e.is_kernels_own ? Site() : calling_site();
  shadow::mark_object(e.object, e.size, e.room, shadow::kRedZone);
}

void on_resized(event::Resized& e) {
  Block* block = block_at(e.object);
  if (!block || !block->live()) return;
  block->size = e.size;
  shadow::mark_object(e.object, e.size, block->room, shadow::kRedZone);
}

[[gnu::cold]] void refuse_free(event::Freeing& e, const Block* block) {
  e.refused = true;
  if (block) {
    return report(Kind::kBadFree,
                  {{"first freed here", block->freed}, {"allocated here", block->taken}},
                  "frees an object of %u bytes that is already free", block->size);
  }
  const char* inside = static_cast<const char*>(e.object);
  block = latest_around(inside);
  if (!block) return report(Kind::kBadFree, "frees memory that has not been allocated");
  report(Kind::kBadFree, {{"allocated here", block->taken}},
         "frees a pointer that is %ld bytes into an allocation; was that managed, by devm_?",
         inside - block->start);
}

void on_freeing(event::Freeing& e) {
  const Block* block = block_at(e.object);
  if (!block || !block->live()) refuse_free(e, block);
}

void on_freed(event::Freed& e) {
  Block& block = blocks[number_at(e.object)];
  block.holder = Holder::kNobody;
  block.freed = calling_site();
  shadow::mark(e.object, e.room, shadow::kFreed);
}

[[gnu::always_inline]] inline void hand_to(Holder holder, const void* object, const Site& site) {
  Block* block = block_at(object);
  if (!block || !block->live()) return;
  block->holder = holder;
  if (!site) return;
  block->taken = site;
  block->origin = present_origin();
}

void on_packet_received(event::PacketReceived& e) {
  const sk_buff& skb = *e.skb;
  hand_to(Holder::kKernel, &skb, {});
  hand_to(Holder::kKernel, skb.head, {});
  for (const skb_frag_t& each : std::span(skb_shinfo(&skb)->frags, skb_shinfo(&skb)->nr_frags))
    hand_to(Holder::kKernel, page_address(compound_head(each.page)), {});
}

// Blocks under suspicion, by address. One that something else points to may yet be freed.
class Suspects : public std::map<const char*, const Block*> {
 public:
  void clear_those_in_use() {
    std::vector<const Block*> roots;
    for (const Block& each : blocks) {
      if (each.live() && !contains(each.start)) roots.push_back(&each);
    }
    for (const Block* each : roots) scan(each->start, each->size);
    dl_iterate_phdr(
        [](dl_phdr_info* object, size_t, void* self) {
          for (const ElfW(Phdr) & part : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
            const auto* start = reinterpret_cast<const char*>(object->dlpi_addr + part.p_vaddr);
            if (part.p_type == PT_LOAD && part.p_flags & PF_W && module_containing(start))
              static_cast<Suspects*>(self)->scan(start, part.p_memsz);
          }
          return 0;
        },
        this);
  }

 private:
  void scan(const char* start, size_t size) {
    std::vector<std::span<const char* const>> due;
    const auto add = [&due](const char* from, size_t bytes) {
      due.emplace_back(reinterpret_cast<const char* const*>(from), bytes / sizeof(from));
    };
    for (add(start, size); !due.empty() && !empty();) {
      const std::span<const char* const> words = due.back();
      due.pop_back();
      for (const char* word : words) {
        const char* target = cached_view(word);
        auto after = is_dram_pointer(target) ? upper_bound(target) : begin();
        if (after == begin()) continue;
        const Block& block = *(--after)->second;
        if (target >= block.start + block.size) continue;
        add(block.start, block.size);
        erase(after);
      }
    }
  }
};

}  // namespace

void watch_heap() {
  static const soc::HostMemory numbers(0, dram->range().size / kSmallestRoom * sizeof(uint32_t));
  block_numbers =
      reinterpret_cast<uint32_t*>(numbers.data()) - raw(dram->range().start) / kSmallestRoom;
  observe(on_allocated);
  observe(on_resized);
  observe(on_freeing);
  observe(on_freed);
  observe(on_packet_received);
  observe<event::SlabAdded>([](auto& e) { shadow::mark(e.start, e.size, shadow::kRedZone); });
  observe<event::Lent>([](auto& e) { hand_to(Holder::kAllocator, e.object, calling_site()); });
  observe<event::Returned>([](auto& e) { hand_to(Holder::kKernel, e.object, {}); });
  observe<event::PacketTransmitting>([](auto& e) {
    hand_to(Holder::kTransmitter, e.skb, Site::of(e.transmit));
    hand_to(Holder::kKernel, e.skb->head, {});
  });
}

void report_heap_access(const char* bad, size_t size, bool writes) {
  const char* verb = writes ? "writes" : "reads";
  const Block* block = latest_around(cached_view(bad));
  if (!block) return report(Kind::kOutOfBounds, "%s %zu bytes outside any allocation", verb, size);
  const size_t offset = cached_view(bad) - block->start;
  if (!block->live() && *shadow::of(bad) == shadow::kFreed) {
    return report(Kind::kUseAfterFree,
                  {{"freed here", block->freed}, {"allocated here", block->taken}},
                  "%s %zu bytes at offset %zu of a freed object of %u bytes", verb, size, offset,
                  block->size);
  }
  report(Kind::kOutOfBounds, {{"allocated here", block->taken}},
         "%s %zu bytes, reaching offset %zu of an object of %u bytes", verb, size, offset,
         block->size);
}

void audit_heap(const Audit& audit) {
  Suspects suspects;
  for (const Block& each : blocks) {
    if (each.live() && audit.covers(each.origin, each.taken) && each.is_drivers())
      suspects[each.start] = &each;
  }
  if (!audit.unloading && !suspects.empty()) suspects.clear_those_in_use();

  // One finding for each line, in the order of allocating.
  std::vector<const Block*> leaked;
  std::map<const char*, size_t> bytes;
  for (const auto& [start, block] : suspects) {
    leaked.push_back(block);
    bytes[block->taken.inner] += block->size;
  }
  std::ranges::sort(leaked, {}, [](const Block* each) { return each->origin.serial; });
  for (const Block* each : leaked) {
    if (!bytes.contains(each->taken.inner)) continue;
    const size_t total = bytes.extract(each->taken.inner).mapped();
    if (each->holder == Holder::kTransmitter) {
      report_at(each->taken, Kind::kLeak, {},
                "a packet that this function took has not been freed %s", audit.when);
    } else {
      report_at(each->taken, Kind::kLeak, {},
                "%zu bytes that were allocated here have not been freed %s", total, audit.when);
    }
  }
}

}  // namespace drydock
