// Two levels of tables in DRAM, each one page of 32-bit entries, behind a TLB.
#pragma once

#include "linux/mm.h"

namespace drydock {

// A physical page and what the process may do with it. Zero is no page.
using Pte = u32;
inline constexpr Pte kPtePresent = 0x1;
inline constexpr Pte kPteRead = 0x2;
inline constexpr Pte kPteWrite = 0x4;
inline constexpr Pte kPteUncached = 0x8;
inline constexpr Pte kPteCounted = 0x10;  // It holds a reference to its page.

inline page* page_of(Pte pte) { return pfn_to_page(PFN_DOWN(pte)); }

// Where the host keeps the page. Null if it is not in DRAM.
uint8_t* bytes_of(Pte pte);
// Null while little is free, so that a greedy process cannot starve the drivers.
page* alloc_user_page(gfp_t flags);

Pte get_pte(const mm_struct& mm, unsigned long address);
// Drops the reference of the entry that it replaces. False if there was no memory for a table.
bool set_pte(mm_struct& mm, unsigned long address, Pte pte);

void clear_ptes(mm_struct& mm, unsigned long start, unsigned long end);
// The next access faults, and is then judged by its area.
void revoke_ptes(mm_struct& mm, unsigned long start, unsigned long end, Pte rights);
bool copy_ptes(const mm_struct& from, mm_struct& to, unsigned long start, unsigned long end,
               unsigned long new_start);
void free_page_tables(mm_struct& mm);

}  // namespace drydock
