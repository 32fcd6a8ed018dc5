#include "soc/host_memory.h"

#include <sys/mman.h>

#include <cerrno>
#include <system_error>

namespace drydock::soc {

HostMemory::HostMemory(uintptr_t address, size_t size) : size_(size) {
  const int placement = address ? MAP_FIXED_NOREPLACE : 0;
  void* mapped = mmap(reinterpret_cast<void*>(address), size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement, -1, 0);
  if (mapped == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category(), "cannot map the board's memory");
  }
  // Huge pages would make a sparsely used board resident, and slow to start and fork.
  madvise(mapped, size, MADV_NOHUGEPAGE);
  data_ = static_cast<uint8_t*>(mapped);
}

HostMemory::~HostMemory() { munmap(data_, size_); }

}  // namespace drydock::soc
