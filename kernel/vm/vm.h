// Address spaces. Each belongs to one process, which has one thread, so they need no lock.
#pragma once

#include "linux/fs.h"
#include "linux/mman.h"

namespace drydock {

mm_struct* create_mm();
// Private pages are shared until either side writes. Null if memory ran out.
mm_struct* duplicate_mm(mm_struct& original);
void destroy_mm(mm_struct* mm);

// Makes the page at `address` readable or writable. False if the access is not allowed.
bool handle_fault(mm_struct& mm, unsigned long address, bool write);

// Takes a file's pages from `first` on out of every address space.
void unmap_file_pages(const address_space& mapping, pgoff_t first);

// Gives the new break, or the old one if it cannot move.
unsigned long sys_brk(unsigned long wanted);
int sys_mprotect(unsigned long address, size_t size, unsigned long prot);

// Set by the layer that owns files.
inline void (*release_mapped_file)(file*);

}  // namespace drydock
