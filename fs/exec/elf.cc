#include "fs/exec/elf.h"

#include <elf.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>

#include "soc/error.h"

namespace drydock {
namespace {

using soc::arm::kPageSize;

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw InputError(otherwise);
}

bool lies_within(uint64_t offset, uint64_t size, uint64_t limit) {
  return size <= limit && offset <= limit - size;
}

std::string machine_name(unsigned machine) {
  return machine == EM_X86_64  ? "x86-64"
         : machine == EM_386   ? "x86"
         : machine == EM_RISCV ? "RISC-V"
                               : fmt::format("machine {}", machine);
}

template <class ProgramHeader>
void add_segment(ElfProgram& program, const ProgramHeader& header, uint64_t file_size,
                 uint64_t address_limit) {
  const std::string name = fmt::format("its segment at {:#x} ", uint64_t{header.p_vaddr});
  require(header.p_filesz <= header.p_memsz, name + "is larger in the file than in memory");
  require(!header.p_filesz || lies_within(header.p_offset, header.p_filesz, file_size),
          "it is truncated: " + name + "runs past the end of the file");
  require(lies_within(header.p_vaddr, header.p_memsz, address_limit),
          name + "lies outside user memory");
  require((header.p_vaddr - header.p_offset) % kPageSize == 0,
          name + "is not aligned as its offset is");
  require(program.segments.empty() || header.p_vaddr >= program.end(),
          name + "overlaps the one before");
  program.segments.push_back({header.p_vaddr, header.p_memsz, header.p_offset, header.p_filesz,
                              (header.p_flags & PF_R ? PROT_READ : 0) |
                                  (header.p_flags & PF_W ? PROT_WRITE : 0) |
                                  (header.p_flags & PF_X ? PROT_EXEC : 0)});
}

std::string interpreter_at(soc::Bytes start, uint64_t offset, uint64_t size) {
  require(size > 1 && lies_within(offset, size, start.size()) && start[offset] &&
              !start[offset + size - 1],
          "its interpreter's name is truncated");
  return reinterpret_cast<const char*>(&start[offset]);
}

template <class Header, class ProgramHeader>
ElfProgram parse(soc::Bytes start, uint64_t file_size, uint64_t address_limit) {
  require(start.size() >= sizeof(Header), "it is truncated within its ELF header");
  const auto header = soc::load<Header>(start.data());
  const bool is_arm = header.e_machine == EM_ARM;
  require(is_arm == (sizeof(Header) == sizeof(Elf32_Ehdr)),
          "its ELF class does not suit its machine");
  require(header.e_type == ET_EXEC || header.e_type == ET_DYN,
          "it is an object or a core file, not a program");
  require(!is_arm || EF_ARM_EABI_VERSION(header.e_flags), "it uses the old ABI, not EABI");
  require(header.e_phentsize == sizeof(ProgramHeader), "its program headers have the wrong size");
  require(lies_within(header.e_phoff, header.e_phnum * sizeof(ProgramHeader), start.size()),
          start.size() == file_size ? "it is truncated within its program headers"
                                    : "its program headers are not in its first 64 KiB");

  ElfProgram program{.isa = is_arm ? soc::arm::Isa::kA32 : soc::arm::Isa::kA64,
                     .relocatable = header.e_type == ET_DYN,
                     .entry = header.e_entry,
                     .header_count = header.e_phnum,
                     .header_size = sizeof(ProgramHeader)};
  for (unsigned i = 0; i < header.e_phnum; ++i) {
    const auto each = soc::load<ProgramHeader>(&start[header.e_phoff + i * sizeof(ProgramHeader)]);
    if (each.p_type == PT_LOAD && each.p_memsz)
      add_segment(program, each, file_size, address_limit);
    if (each.p_type == PT_INTERP)
      program.interpreter = interpreter_at(start, each.p_offset, each.p_filesz);
    if (each.p_type == PT_GNU_STACK) program.executable_stack = each.p_flags & PF_X;
    if (each.p_type == PT_LOAD && header.e_phoff - each.p_offset < each.p_filesz)
      program.headers_address = each.p_vaddr + (header.e_phoff - each.p_offset);
  }
  require(std::ranges::any_of(program.segments,
                              [&](const ElfProgram::Segment& each) {
                                return each.prot & PROT_EXEC &&
                                       program.entry - each.address < each.memory_size;
                              }),
          "its entry point is in no executable segment");
  return program;
}

}  // namespace

ElfProgram parse_elf(soc::Bytes start, uint64_t file_size, uint64_t address_limit) {
  require(start.size() >= SELFMAG && !std::memcmp(start.data(), ELFMAG, SELFMAG),
          "it is neither an ELF file nor a script that starts with #!");
  require(start.size() >= offsetof(Elf32_Ehdr, e_version), "it is truncated within its ELF header");
  require(start[EI_DATA] == ELFDATA2LSB, "it is not little-endian");
  const auto machine = soc::load<uint16_t>(&start[offsetof(Elf32_Ehdr, e_machine)]);
  require(machine == EM_ARM || machine == EM_AARCH64,
          "it is for " + machine_name(machine) + ", and the board runs armhf and arm64");
  return start[EI_CLASS] == ELFCLASS64
             ? parse<Elf64_Ehdr, Elf64_Phdr>(start, file_size, address_limit)
             : parse<Elf32_Ehdr, Elf32_Phdr>(start, file_size, address_limit);
}

}  // namespace drydock
