#include "fs/syscalls.h"

namespace drydock {

void init_file_systems() {
  static bool done;
  if (std::exchange(done, true)) return;
  for (file_system_type* type : {&tmpfs_type, &ramfs_type}) register_filesystem(type);
  mount_root(tmpfs_type);
  init_file_tables();
  for (const char* name : {"/dev", "/proc", "/sys", "/tmp", "/mnt", "/job"}) sys_mkdir(name);
}

}  // namespace drydock
