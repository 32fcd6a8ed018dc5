#pragma once

#include <cstddef>
#include <cstdint>

namespace drydock::soc {

// Zeroed host memory that costs nothing until it is touched.
class HostMemory {
 public:
  // A fixed `address` keeps pointers the same from run to run; 0 lets the host choose.
  HostMemory(uintptr_t address, size_t size);
  HostMemory(const HostMemory&) = delete;
  HostMemory& operator=(const HostMemory&) = delete;
  ~HostMemory();

  uint8_t* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  uint8_t* data_;
  size_t size_;
};

}  // namespace drydock::soc
