// Address spaces.
#pragma once

#include <map>
#include <string>

#include "linux/fs.h"
#include "linux/mman.h"

namespace drydock {

// Every mm_struct is one of these.
struct AddressSpace : mm_struct {
  // What execve() has put where.
  struct Image {
    file* executable = nullptr;
    unsigned long stack = 0, arguments = 0, environment = 0, environment_end = 0;
    unsigned long signal_page = 0;
    std::string auxiliary_vector;
  } image;

  int users = 1;
  u64 id = 0;       // Never used twice.
  u64 version = 0;  // Goes up with each new area.
  std::map<unsigned long, vm_area_struct*> by_end;
  unsigned long search_from = 0;  // Spares mmap() a walk over the areas that it has packed.
  const struct task_struct* locked_by = nullptr;
};

inline AddressSpace& space_of(mm_struct& mm) { return static_cast<AddressSpace&>(mm); }

// Keeps other threads from an address space's areas while a fault or a driver sleeps. It nests.
class AreasLock {
 public:
  explicit AreasLock(mm_struct& mm);
  AreasLock(const AreasLock&) = delete;
  AreasLock& operator=(const AreasLock&) = delete;
  ~AreasLock();

 private:
  AddressSpace& space_;
  bool outermost_;
};

mm_struct* create_mm();
// Private pages are shared until either side writes. Null if memory ran out.
mm_struct* duplicate_mm(mm_struct& original);
mm_struct* get_mm(mm_struct* mm);
void put_mm(mm_struct* mm);

enum class Fault : uint8_t { kNone, kUnmapped, kDenied, kBusError, kNoMemory };
// Makes the page at `address` readable or writable, or says why not. With `force`, for a debugger,
// a private area need not allow writing.
Fault handle_fault(mm_struct& mm, unsigned long address, bool write, bool force = false);
// Gives the new break, or the old one if it cannot move.
unsigned long sys_brk(unsigned long wanted);
int sys_mprotect(unsigned long address, size_t size, unsigned long prot);
// For private anonymous memory. Gives the address or a negative errno.
long sys_mremap(unsigned long address, size_t size, size_t new_size, bool may_move);

// Set by the layer that owns files.
inline void (*release_mapped_file)(file*);

// Set by the ARM CPU, whose TLB and translated code must follow.
struct MmuHooks {
  void (*page_changed)(const mm_struct& mm, unsigned long address);
  void (*code_changed)(unsigned long start, unsigned long end);
};
inline MmuHooks mmu_hooks;

}  // namespace drydock
