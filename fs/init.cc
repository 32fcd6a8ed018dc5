#include "fs/block/block.h"
#include "fs/devices/devices.h"
#include "fs/nodefs.h"
#include "fs/procfs.h"
#include "fs/syscalls.h"

namespace drydock {

void init_device_classes() {
  init_misc_devices();
  class_register(&kBlockClass);
}

void init_file_systems() {
  static bool done;
  if (std::exchange(done, true)) return;
  for (file_system_type* type : {&sysfs_type, &tmpfs_type, &proc_type, &devtmpfs_type,
                                 &debugfs_type, &ramfs_type, &vfat_type})
    register_filesystem(type);
  mount_root(tmpfs_type);
  init_file_tables();
  init_memory_devices();
  init_proc_files();
  kernel_kobj->sd->add("debug", S_IFDIR | 0755);
  for (const char* name : {"/dev", "/proc", "/sys", "/tmp", "/mnt", "/job"}) sys_mkdir(name);
  sys_mount({"proc", "/proc", "proc"});
  sys_mount({"sysfs", "/sys", "sysfs"});
  sys_mount({"dev", "/dev", "devtmpfs"});
  // A system's start-up scripts make these. Without them, `>/dev/stderr` would make a file.
  sys_mkdir("/dev/shm");
  sys_symlink("/proc/self/fd", "/dev/fd");
  sys_symlink("fd/0", "/dev/stdin");
  sys_symlink("fd/1", "/dev/stdout");
  sys_symlink("fd/2", "/dev/stderr");
  sys_mount({"debugfs", "/sys/kernel/debug", "debugfs"});
}

}  // namespace drydock
