#pragma once

#include <sys/mman.h>

#include <new>

namespace drydock {

// A T of zeroes that this process shares with all that it goes on to fork.
template <class T>
T& make_shared_with_children() {
  void* memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return *static_cast<T*>(memory);
}

}  // namespace drydock
