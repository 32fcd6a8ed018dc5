// Lays a program out in a new address space: its segments, its interpreter's, the heap and the
// stack.
#include <elf.h>

#include "fs/exec/exec.h"
#include "kernel/user/calls.h"
#include "kernel/vm/vm.h"
#include "linux/random.h"

namespace drydock {
namespace {

constexpr unsigned long kRelocatableBase = 0x0040'0000;
constexpr unsigned long kRandomPages = 256;
// Those of a Cortex-A7, and FP and ASIMD.
constexpr unsigned long kA32Capabilities = 0x000f'b0d6, kA64Capabilities = 0x3;

unsigned long random_offset() { return get_random_u32_below(kRandomPages) * PAGE_SIZE; }

// Code goes to the same addresses each time that one file runs, so that it is translated only once.
std::pair<unsigned long, unsigned long> code_offsets(const inode& node) {
  static std::map<std::pair<dev_t, unsigned long>, std::pair<unsigned long, unsigned long>> drawn;
  const auto [offsets, is_new] = drawn.try_emplace({node.i_sb->s_dev, node.i_ino});
  if (is_new) offsets->second = {random_offset(), random_offset()};
  return offsets->second;
}

bool map_at(file* source, unsigned long start, unsigned long end, int prot,
            unsigned long offset = 0) {
  return start >= end ||
         vm_mmap(source, start, end - start, prot, MAP_PRIVATE | MAP_FIXED, offset) == start;
}

bool map_segment(file* source, const ElfProgram::Segment& segment, unsigned long bias) {
  const unsigned long start = (bias + segment.address) & PAGE_MASK;
  const unsigned long data_end =
      segment.file_size ? bias + segment.address + segment.file_size : start;
  // The rest of the last page from the file is the start of the BSS.
  const bool clears = segment.memory_size > segment.file_size && segment.prot & PROT_WRITE;
  return map_at(source, start, data_end, segment.prot, segment.offset & PAGE_MASK) &&
         !(clears &&
           clear_user(reinterpret_cast<void*>(data_end), PAGE_ALIGN(data_end) - data_end)) &&
         map_at(nullptr, PAGE_ALIGN(data_end), bias + segment.address + segment.memory_size,
                segment.prot);
}

// Gives what was added to its addresses. A relocatable one goes at `wanted` if that is free.
std::optional<unsigned long> map_executable(const Executable& executable, unsigned long wanted) {
  const ElfProgram& elf = executable.elf;
  unsigned long bias = 0;
  if (elf.relocatable) {
    const unsigned long first = elf.segments.front().address & PAGE_MASK;
    const unsigned long base =
        vm_mmap(nullptr, wanted, elf.end() - first, PROT_NONE, MAP_PRIVATE, 0);
    if (IS_ERR_VALUE(base)) return std::nullopt;
    vm_munmap(base, elf.end() - first);
    bias = base - first;
  }
  for (const ElfProgram::Segment& segment : elf.segments) {
    if (!map_segment(executable.opened.get(), segment, bias)) return std::nullopt;
  }
  return bias;
}

bool map_signal_page(arm::Isa isa, unsigned long& address) {
  const std::span<const u32> code = signal_return_code(isa);
  address = vm_mmap(nullptr, 0, PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE, 0);
  return !IS_ERR_VALUE(address) &&
         !copy_to_user(reinterpret_cast<void*>(address), code.data(), code.size_bytes()) &&
         !sys_mprotect(address, PAGE_SIZE, PROT_READ | PROT_EXEC);
}

class NewStack {
 public:
  NewStack(unsigned long top, arm::Isa isa) : sp(top), word_size_(isa == arm::Isa::kA64 ? 8 : 4) {}

  unsigned long push(std::string_view bytes, unsigned long alignment = 1) {
    sp = ALIGN_DOWN(sp - bytes.size(), alignment);
    failed |= copy_to_user(reinterpret_cast<void*>(sp), bytes.data(), bytes.size()) != 0;
    return sp;
  }

  // Gives their addresses, and a null after them.
  std::vector<unsigned long> push_strings(const std::vector<std::string>& strings) {
    std::vector<unsigned long> addresses(strings.size() + 1);
    for (size_t i = strings.size(); i--;) addresses[i] = push(strings[i] + '\0');
    return addresses;
  }

  std::string words(const std::vector<unsigned long>& values) const {
    std::string bytes;
    for (const unsigned long value : values)
      bytes.append(reinterpret_cast<const char*>(&value), word_size_);
    return bytes;
  }

  unsigned long sp;
  bool failed = false;

 private:
  size_t word_size_;
};

// `auxiliary` has the entries that describe the files.
bool build_stack(const ElfProgram& elf, const ExecRequest& request,
                 std::vector<unsigned long> auxiliary, AddressSpace::Image& image) {
  const bool wide = elf.isa == arm::Isa::kA64;
  const unsigned long top = TASK_SIZE - random_offset();
  const unsigned long size =
      PAGE_ALIGN(std::clamp<u64>(limit_of(RLIMIT_STACK), PAGE_SIZE, kStackSize));
  if (!map_at(nullptr, top - size, top,
              PROT_READ | PROT_WRITE | (elf.executable_stack ? PROT_EXEC : 0)))
    return false;
  NewStack stack(top, elf.isa);
  const unsigned long name = image.environment_end = stack.push_strings({request.name})[0];
  const std::vector<unsigned long> environment = stack.push_strings(request.environment);
  image.environment = stack.sp;
  const std::vector<unsigned long> arguments = stack.push_strings(request.arguments);
  image.arguments = stack.sp;
  std::string random(16, '\0');
  get_random_bytes(random.data(), random.size());
  auxiliary.insert(auxiliary.end(), {AT_HWCAP,    wide ? kA64Capabilities : kA32Capabilities,
                                     AT_PAGESZ,   PAGE_SIZE,
                                     AT_CLKTCK,   1s / kClockTick,
                                     AT_UID,      0,
                                     AT_EUID,     0,
                                     AT_GID,      0,
                                     AT_EGID,     0,
                                     AT_SECURE,   0,
                                     AT_EXECFN,   name,
                                     AT_PLATFORM, stack.push_strings({wide ? "aarch64" : "v7l"})[0],
                                     AT_RANDOM,   stack.push(random),
                                     AT_NULL,     0});
  image.auxiliary_vector = stack.words(auxiliary);
  image.stack = stack.push(stack.words({request.arguments.size()}) + stack.words(arguments) +
                               stack.words(environment) + image.auxiliary_vector,
                           16);
  return !stack.failed;
}

}  // namespace

bool load_image(const Executable& program, const Executable* interpreter,
                const ExecRequest& request) {
  AddressSpace& space = space_of(*cpu.current->mm);
  const ElfProgram& elf = program.elf;
  const auto [program_offset, libraries_offset] = code_offsets(*program.opened->f_inode);
  space.image.executable = get_file(program.opened.get());
  space.search_from = space.mmap_base -= libraries_offset;

  const std::optional<unsigned long> bias =
      map_executable(program, kRelocatableBase + program_offset);
  const std::optional<unsigned long> base =
      bias && interpreter ? map_executable(*interpreter, 0) : 0;
  if (!bias || !base || !map_signal_page(elf.isa, space.image.signal_page)) return false;
  space.start_brk = space.brk = PAGE_ALIGN(*bias + elf.end()) + random_offset();
  if (!build_stack(elf, request,
                   {AT_PHDR, *bias + elf.headers_address, AT_PHENT, elf.header_size, AT_PHNUM,
                    elf.header_count, AT_BASE, *base, AT_FLAGS, 0, AT_ENTRY, *bias + elf.entry},
                   space.image))
    return false;
  start_thread(elf.isa, interpreter ? *base + interpreter->elf.entry : *bias + elf.entry,
               space.image.stack);
  return true;
}

}  // namespace drydock
