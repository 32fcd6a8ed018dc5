#include "kernel/vm/page_table.h"

#include <array>

#include "kernel/mm/memory.h"
#include "kernel/vm/vm.h"

namespace drydock {
namespace {

constexpr unsigned long kEntries = PAGE_SIZE / sizeof(Pte);
constexpr unsigned long kTableSpan = kEntries * PAGE_SIZE;

struct TlbEntry {
  const mm_struct* mm;
  unsigned long number;
  Pte pte;
};
std::array<TlbEntry, 128> tlb;

TlbEntry& tlb_slot(unsigned long address) { return tlb[PFN_DOWN(address) % tlb.size()]; }

void flush_tlb_page(const mm_struct& mm, unsigned long address) {
  tlb_slot(address) = {};
  if (mmu_hooks.page_changed) mmu_hooks.page_changed(mm, address);
}

Pte* new_table() {
  const page* table = alloc_user_page(__GFP_ZERO);
  return table ? static_cast<Pte*>(page_address(table)) : nullptr;
}

Pte* find_entry(const mm_struct& mm, unsigned long address) {
  const Pte table = mm.pgd ? mm.pgd[address / kTableSpan] : 0;
  return table ? static_cast<Pte*>(page_address(page_of(table))) + PFN_DOWN(address) % kEntries
               : nullptr;
}

// Stops, and gives false, when `visit` does.
template <class Visit>
bool for_each_present(const mm_struct& mm, unsigned long start, unsigned long end, Visit visit) {
  for (unsigned long address = start; address < end;) {
    Pte* entry = find_entry(mm, address);
    if (entry && *entry && !visit(address, *entry)) return false;
    address = entry ? address + PAGE_SIZE : (address / kTableSpan + 1) * kTableSpan;
  }
  return true;
}

}  // namespace

uint8_t* bytes_of(Pte pte) {
  const soc::PhysAddr physical{static_cast<u32>(pte & PAGE_MASK)};
  if (!dram->range().contains(physical, PAGE_SIZE)) return nullptr;
  return pte & kPteUncached ? soc::Dram::uncached(physical) : soc::Dram::cached(physical);
}

page* alloc_user_page(gfp_t flags) {
  constexpr unsigned long kReservedPages = 512;
  return has_free_pages(kReservedPages) ? alloc_page(GFP_KERNEL | flags) : nullptr;
}

Pte get_pte(const mm_struct& mm, unsigned long address) {
  TlbEntry& cached = tlb_slot(address);
  if (cached.mm != &mm || cached.number != PFN_DOWN(address)) {
    const Pte* entry = find_entry(mm, address);
    cached = {&mm, PFN_DOWN(address), entry ? *entry : 0};
  }
  return cached.pte;
}

bool set_pte(mm_struct& mm, unsigned long address, Pte pte) {
  if (!mm.pgd && !(mm.pgd = new_table())) return false;
  if (Pte& slot = mm.pgd[address / kTableSpan]; !slot) {
    const Pte* table = new_table();
    if (!table) return false;
    slot = virt_to_phys(table) | kPtePresent;
  }
  const Pte old = std::exchange(*find_entry(mm, address), pte);
  flush_tlb_page(mm, address);
  if (pte & kPteCounted) ++mm.rss;
  if (old & kPteCounted) {
    --mm.rss;
    put_page(page_of(old));
  }
  return true;
}

void clear_ptes(mm_struct& mm, unsigned long start, unsigned long end) {
  for_each_present(mm, start, end,
                   [&](unsigned long address, Pte) { return set_pte(mm, address, 0); });
}

void revoke_ptes(mm_struct& mm, unsigned long start, unsigned long end, Pte rights) {
  for_each_present(mm, start, end, [&](unsigned long address, Pte& entry) {
    entry &= ~rights;
    flush_tlb_page(mm, address);
    return true;
  });
}

bool copy_ptes(const mm_struct& from, mm_struct& to, unsigned long start, unsigned long end,
               unsigned long new_start) {
  return for_each_present(from, start, end, [&](unsigned long address, Pte pte) {
    if (!set_pte(to, address - start + new_start, pte)) return false;
    if (pte & kPteCounted) get_page(page_of(pte));
    return true;
  });
}

void free_page_tables(mm_struct& mm) {
  tlb = {};
  if (!mm.pgd) return;
  for (unsigned long i = 0; i < kEntries; ++i) {
    if (mm.pgd[i]) __free_page(page_of(mm.pgd[i]));
  }
  free_page(reinterpret_cast<unsigned long>(std::exchange(mm.pgd, nullptr)));
}

}  // namespace drydock
