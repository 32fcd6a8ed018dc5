// What /proc says about the kernel.
#include <fmt/format.h>

#include <algorithm>

#include "fs/block/block.h"
#include "fs/devices/devices.h"
#include "fs/procfs.h"
#include "kernel/core/cpu.h"
#include "kernel/core/entries.h"
#include "kernel/irq/irq.h"
#include "kernel/mm/usage.h"
#include "kernel/module/loader.h"
#include "kernel/process/wall_clock.h"
#include "kernel/user/user.h"
#include "linux/irq.h"

namespace drydock {
namespace {

constexpr unsigned long kKibPerPage = PAGE_SIZE / 1024;

std::string escaped(std::string_view field) {
  std::string text;
  for (const char letter : field)
    text += std::strchr(" \t\n\\", letter) ? fmt::format("\\{:03o}", static_cast<int>(letter))
                                           : std::string(1, letter);
  return text.empty() ? "none" : text;
}

std::string file_systems() {
  std::string text;
  for (const file_system_type* type : file_system_types())
    text += fmt::format("{}\t{}\n", type->fs_flags & FS_REQUIRES_DEV ? "" : "nodev", type->name);
  return text;
}

std::string interrupts() {
  std::string text = "           CPU0\n";
  for (const InterruptUse& use : interrupts_in_use()) {
    text += fmt::format(
        "{:3}: {:10}  {:8}  {}\n", use.irq, use.count,
        use.type & (IRQ_TYPE_EDGE_RISING | IRQ_TYPE_EDGE_FALLING) ? "Edge" : "Level", use.names);
  }
  return text;
}

std::string iomem() {
  std::list<resource> regions = claimed_regions();
  regions.sort([](const resource& a, const resource& b) { return a.start < b.start; });
  std::string text;
  for (const resource& each : regions)
    text += fmt::format("{:08x}-{:08x} : {}\n", each.start, each.end, each.name ? each.name : "");
  return text;
}

std::string meminfo() {
  size_t slab_pages = 0;
  for (const CacheUse& cache : slab_caches()) slab_pages += cache.slabs * cache.pages_per_slab;
  const auto line = [](const char* name, size_t pages) {
    return fmt::format("{:16}{:8} kB\n", name, pages * kKibPerPage);
  };
  return line("MemTotal:", total_pages()) + line("MemFree:", nr_free_pages()) +
         line("MemAvailable:", nr_free_pages()) + line("Cached:", cached_pages()) +
         line("Slab:", slab_pages);
}

// Only programs' instructions are timed, so the kernel's own work counts as idle.
std::string statistics() {
  u64 interrupt_count = 0;
  for (const InterruptUse& use : interrupts_in_use()) interrupt_count += use.count;
  return fmt::format("cpu  {0}\ncpu0 {0}\nintr {1}\nbtime {2}\nprocs_running {3}\n",
                     fmt::format("{} 0 0 {} 0 0 0 0 0 0", time_in_programs / kClockTick,
                                 (now() - time_in_programs) / kClockTick),
                     interrupt_count, time_of_power_on / 1s,
                     std::ranges::count(all_tasks(), 'R', task_state_to_char));
}

std::string slabinfo() {
  std::string text =
      "slabinfo - version: 2.1\n# name            <active_objs> <num_objs> <objsize> <objperslab> "
      "<pagesperslab>\n";
  for (const CacheUse& cache : slab_caches()) {
    text += fmt::format("{:17} {:6} {:6} {:6} {:4} {:4}\n", cache.name, cache.objects_in_use,
                        cache.slabs * cache.objects_per_slab, cache.object_size,
                        cache.objects_per_slab, cache.pages_per_slab);
  }
  return text;
}

std::string modules() {
  std::string text;
  for (const LoadedModule& each : loaded_modules()) {
    const std::vector<std::string> users = users_of(each);
    const module& self = *each.self;
    text.insert(0, fmt::format("{} {} {} {}{} {} 0x00000000\n", self.name, size_of(each),
                               self.refcnt, fmt::join(users, ","), users.empty() ? "-" : ",",
                               self.state == MODULE_STATE_LIVE    ? "Live"
                               : self.state == MODULE_STATE_GOING ? "Unloading"
                                                                  : "Loading"));
  }
  return text;
}

}  // namespace

std::string mount_table() {
  std::string text;
  for (vfsmount& mount : entries<&vfsmount::mnt_list>(mounts())) {
    const path root{&mount, mount.mnt_root};
    text += fmt::format("{} {} {} {} 0 0\n", escaped(mount.mnt_devname), escaped(path_text(root)),
                        mount.mnt_sb->s_type->name, is_read_only(root) ? "ro" : "rw");
  }
  return text;
}

void init_proc_files() {
  add_proc_file("devices", [] {
    return "Character devices:\n" + list_char_devices() + "\nBlock devices:\n" +
           list_block_majors();
  });
  add_proc_file("partitions", list_partitions);
  add_proc_file("filesystems", file_systems);
  add_proc_file("interrupts", interrupts);
  add_proc_file("iomem", iomem);
  add_proc_file("meminfo", meminfo);
  add_proc_file("misc", list_misc_devices);
  add_proc_file("stat", statistics);
  add_proc_file("version",
                [] { return fmt::format("Linux version {} (drydock) #1\n", kKernelRelease); });
  add_proc_file("modules", modules);
  add_proc_file("mounts", mount_table);
  add_proc_file("slabinfo", slabinfo);
  add_proc_file("uptime",
                [] { return fmt::format("{}.{:02} 0.00\n", now() / 1s, now() % 1s / 10ms); });
  init_task_files();
  init_setting_files();
}

}  // namespace drydock
