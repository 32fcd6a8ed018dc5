// /dev/null and its kin. The random ones follow the run's seed.
#include <algorithm>
#include <array>

#include "fs/devices/devices.h"
#include "kernel/mm/memory.h"
#include "linux/device.h"
#include "linux/random.h"

namespace drydock {
namespace {

constexpr unsigned kMemoryMajor = 1;

ssize_t discard(kiocb* /*request*/, iov_iter* from) { return static_cast<ssize_t>(from->count); }

ssize_t read_zeros(kiocb* /*request*/, iov_iter* to) {
  const size_t done = iov_iter_zero(to->count, to);
  return done || !to->count ? static_cast<ssize_t>(done) : -EFAULT;
}

ssize_t read_random(kiocb* /*request*/, iov_iter* to) {
  std::string bytes(std::min<size_t>(to->count, 32 << 20), '\0');
  get_random_bytes(bytes.data(), bytes.size());
  const size_t done = copy_to_iter(bytes.data(), bytes.size(), to);
  return done || bytes.empty() ? static_cast<ssize_t>(done) : -EFAULT;
}

int map_physical(file* /*opened*/, vm_area_struct* area) {
  const u64 start = u64{area->vm_pgoff} << PAGE_SHIFT,
            end = start + (area->vm_end - area->vm_start);
  // As with CONFIG_STRICT_DEVMEM, only registers: a store to DRAM could corrupt the kernel.
  if (end > U32_MAX ||
      dram->range().overlaps({soc::PhysAddr(start), static_cast<u32>(end - start)}))
    return -EPERM;
  return remap_pfn_range(area, area->vm_start, area->vm_pgoff, area->vm_end - area->vm_start,
                         area->vm_page_prot);
}

// One message, which may start with its level, as in "<3>".
ssize_t write_to_log(kiocb* /*request*/, iov_iter* from) {
  constexpr size_t kLongest = 1024;
  if (from->count > kLongest) return -EINVAL;
  std::string text(from->count, '\0');
  if (copy_from_iter(text.data(), text.size(), from) != text.size()) return -EFAULT;
  unsigned level = 4;
  int start = 0;
  if (unsigned given = 0; std::sscanf(text.c_str(), "<%4u>%n", &given, &start) == 1 && start)
    level = given % 8;
  printk(KERN_SOH "%u%s%s", level, &text[start], text.ends_with('\n') ? "" : "\n");
  return std::ssize(text);
}

struct MemoryDevice {
  unsigned minor;
  const char* name;
  file_operations ops;
};

const std::array<MemoryDevice, 7> kDevices{{
    {1, "mem", {.mmap = map_physical}},
    {3,
     "null",
     {.llseek = noop_llseek,
      .read_iter = [](kiocb*, iov_iter*) -> ssize_t { return 0; },
      .write_iter = discard}},
    {5, "zero", {.llseek = noop_llseek, .read_iter = read_zeros, .write_iter = discard}},
    {7,
     "full",
     {.llseek = noop_llseek,
      .read_iter = read_zeros,
      .write_iter = [](kiocb*, iov_iter*) -> ssize_t { return -ENOSPC; }}},
    {8, "random", {.llseek = noop_llseek, .read_iter = read_random, .write_iter = discard}},
    {9, "urandom", {.llseek = noop_llseek, .read_iter = read_random, .write_iter = discard}},
    {11, "kmsg", {.write_iter = write_to_log}},
}};

int open_memory(inode* node, file* opening) {
  const auto* found = std::ranges::find(kDevices, iminor(node), &MemoryDevice::minor);
  return found == kDevices.end() ? -ENXIO : hand_over(*opening, found->ops);
}

char* allow_everyone(const device* /*dev*/, umode_t* mode) {
  *mode = 0666;
  return nullptr;
}

const file_operations kMemoryOps{.open = open_memory};
const class_ kMemoryClass{.name = "mem", .devnode = allow_everyone};

}  // namespace

void init_memory_devices() {
  register_chrdev(kMemoryMajor, "mem", &kMemoryOps);
  class_register(&kMemoryClass);
  for (const MemoryDevice& each : kDevices)
    device_create(&kMemoryClass, nullptr, MKDEV(kMemoryMajor, each.minor), nullptr, "%s",
                  each.name);
}

}  // namespace drydock
