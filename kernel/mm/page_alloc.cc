// A buddy allocator. DRAM joins it one largest block at a time, so that the host never has to touch
// what a run does not use.
#include <array>
#include <bit>

#include "kernel/check/findings.h"
#include "kernel/core/cpu.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"
#include "kernel/mm/quarantine.h"
#include "kernel/mm/usage.h"

namespace drydock {
namespace {

static_assert(LINEAR_MAP_START == soc::Dram::kCachedView && PAGE_SIZE == soc::Dram::kPage);
static_assert(soc::Dram::kUncachedView == LINEAR_MAP_START + BIT(32) + __COHERENT_SKEW);
static_assert(sizeof(page) == 64);

std::array<list_head, MAX_PAGE_ORDER + 1> free_lists;
unsigned long untouched_pfn;
unsigned long end_pfn;
unsigned long pages_free;

void add_free_block(page* first, unsigned order) {
  first->flags = BIT(PG_buddy);
  first->order = order;
  list_add(&first->lru, &free_lists[order]);
}

void remove_free_block(page* first) {
  list_del(&first->lru);
  first->flags = 0;
}

void release_block(page* first) { give_back_pages(first, first->order); }

Quarantine<page, release_block, 64> quarantine;

void drain_quarantines() {
  drain_slab_quarantine();
  quarantine.drain();
}

page* find_block(unsigned order) {
  unsigned found = order;
  while (found <= MAX_PAGE_ORDER && list_empty(&free_lists[found])) ++found;
  if (found > MAX_PAGE_ORDER) {
    if (untouched_pfn == end_pfn) return nullptr;
    found = MAX_PAGE_ORDER;
    add_free_block(pfn_to_page(untouched_pfn), found);
    untouched_pfn += BIT(found);
  }
  page* first = list_first_entry(&free_lists[found], page, lru);
  remove_free_block(first);
  while (found-- > order) add_free_block(first + BIT(found), found);
  return first;
}

// The first of `count` adjacent largest blocks, which it takes off the free list.
page* find_largest_blocks(size_t count) {
  constexpr unsigned long kStep = BIT(MAX_PAGE_ORDER);
  const auto is_free = [](unsigned long pfn) {
    return pfn >= untouched_pfn ||
           (pfn_to_page(pfn)->flags == BIT(PG_buddy) && pfn_to_page(pfn)->order == MAX_PAGE_ORDER);
  };
  unsigned long first = end_pfn - total_pages();
  unsigned long end = first;
  for (; end - first < count * kStep; end += kStep) {
    if (end == end_pfn) return nullptr;
    if (!is_free(end)) first = end + kStep;
  }
  for (unsigned long pfn = first; pfn < std::min(end, untouched_pfn); pfn += kStep)
    remove_free_block(pfn_to_page(pfn));
  untouched_pfn = std::max(untouched_pfn, end);
  pages_free -= end - first;
  return pfn_to_page(first);
}

void drop_reference(page* first) {
  spend();
  if (page_ref_count(first) <= 0 && notify(event::Freeing{page_address(first)}).refused) return;
  if (page_ref_count(first) <= 0 || first->flags & BIT(PG_slab)) [[unlikely]] {
    return report(Kind::kBadFree, "frees a page that is %s",
                  first->flags & BIT(PG_slab) ? "part of a slab" : "already free");
  }
  if (atomic_dec_and_test(&first->_refcount)) retire_pages(first);
}

}  // namespace

void retire_pages(page* first) {
  atomic_set(&first->_refcount, 0);
  notify(event::Freed{page_address(first), PAGE_SIZE << first->order});
  quarantine.add(first);
}

void init_pages(soc::Dram& memory) {
  dram = &memory;
  linear_map = {soc::Dram::cached(memory.range().start), memory.range().size};
  untouched_pfn = PFN_DOWN(raw(memory.range().start));
  pages_free = PFN_DOWN(memory.range().size);
  end_pfn = untouched_pfn + pages_free;
  static const soc::HostMemory page_structs(reinterpret_cast<uintptr_t>(pfn_to_page(untouched_pfn)),
                                            pages_free * sizeof(page));
  for (list_head& list : free_lists) INIT_LIST_HEAD(&list);
}

page* take_pages(unsigned order, bool compound) {
  if (order > MAX_PAGE_ORDER) return nullptr;
  page* first = find_block(order);
  if (!first) {
    drain_quarantines();
    first = find_block(order);
  }
  if (!first) return nullptr;
  pages_free -= BIT(order);
  *first = {.order = static_cast<u8>(order), ._refcount = ATOMIC_INIT(1)};
  if (compound && order) {
    first->flags = BIT(PG_head);
    for (unsigned long i = 1; i < BIT(order); ++i) first[i] = {.head = first};
  }
  return first;
}

page* take_run_of_pages(size_t count) {
  const bool is_large = count > BIT(MAX_PAGE_ORDER);
  const size_t taken = is_large ? ALIGN(count, BIT(MAX_PAGE_ORDER)) : std::bit_ceil(count);
  if (is_large) drain_quarantines();
  page* first = is_large ? find_largest_blocks(taken >> MAX_PAGE_ORDER)
                         : take_pages(std::countr_zero(taken), false);
  for (size_t i = 0; first && i < taken; ++i) first[i] = {._refcount = ATOMIC_INIT(1)};
  for (size_t i = count; first && i < taken; ++i) give_back_pages(first + i, 0);
  return first;
}

void give_back_pages(page* first, unsigned order) {
  for (unsigned long i = 0; i < BIT(order); ++i) first[i] = {};
  pages_free += BIT(order);
  unsigned long pfn = page_to_pfn(first);
  for (; order < MAX_PAGE_ORDER; ++order) {
    page* buddy = pfn_to_page(pfn ^ BIT(order));
    if (buddy->flags != BIT(PG_buddy) || buddy->order != order) break;
    remove_free_block(buddy);
    pfn &= ~BIT(order);
  }
  add_free_block(pfn_to_page(pfn), order);
}

page* alloc_pages(gfp_t gfp, unsigned order) {
  page* first = begin_allocation(gfp) ? take_pages(order, gfp & __GFP_COMP) : nullptr;
  if (!first) return nullptr;
  notify(event::Allocated{page_address(first), PAGE_SIZE << order, PAGE_SIZE << order,
                          (gfp & kGfpKernelsOwn) != 0});
  if (gfp & __GFP_ZERO) std::memset(page_address(first), 0, PAGE_SIZE << order);
  return first;
}

unsigned long __get_free_pages(gfp_t gfp, unsigned order) {
  const page* first = alloc_pages(gfp, order);
  return first ? reinterpret_cast<unsigned long>(page_address(first)) : 0;
}

void __free_pages(page* page, unsigned order) {
  if (page_ref_count(page) > 0 && order != page->order) {
    return report(Kind::kBadFree, "frees pages of order %u as order %u", page->order, order);
  }
  drop_reference(page);
}

void free_pages(unsigned long address, unsigned order) {
  if (!address) return;
  if (!is_dram_pointer(reinterpret_cast<void*>(address))) {
    return report(Kind::kBadFree, "frees an address that is not from the page allocator");
  }
  __free_pages(virt_to_page(address), order);
}

void put_page(page* page) { drop_reference(compound_head(page)); }

bool virt_addr_valid(const void* pointer) {
  return is_dram_pointer(pointer) && !is_vmalloc_addr(pointer);
}

size_t total_pages() { return PFN_DOWN(dram->range().size); }

bool has_free_pages(unsigned long count) { return pages_free >= count || nr_free_pages() >= count; }

unsigned long nr_free_pages() {
  drain_quarantines();
  return pages_free;
}

}  // namespace drydock
