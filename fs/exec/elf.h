// What the loader needs of an ELF file.
#pragma once

#include <string>
#include <vector>

#include "soc/bytes.h"
#include "soc/cpu/core.h"

namespace drydock {

struct ElfProgram {
  struct Segment {
    uint64_t address, memory_size;
    uint64_t offset, file_size;
    int prot;
  };

  soc::arm::Isa isa = soc::arm::Isa::kA32;
  bool relocatable = false;  // Its addresses then count from wherever it is put.
  bool executable_stack = false;
  uint64_t entry = 0;
  uint64_t headers_address = 0;
  unsigned header_count = 0, header_size = 0;
  std::vector<Segment> segments;  // In order of address; at least one.
  std::string interpreter;

  uint64_t end() const { return segments.back().address + segments.back().memory_size; }
};

// The program headers and the interpreter's name must lie in this much of the file.
inline constexpr size_t kElfStartSize = 64 << 10;

// `start` is the start of a file of `file_size` bytes. Throws an InputError, which gives the
// reason, unless it is a consistent armhf or arm64 program that fits below `address_limit`.
ElfProgram parse_elf(soc::Bytes start, uint64_t file_size, uint64_t address_limit);

}  // namespace drydock
