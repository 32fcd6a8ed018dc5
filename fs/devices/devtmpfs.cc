// A ramfs in which the kernel keeps a node for each device that has a number.
#include <filesystem>

#include "fs/block/block.h"
#include "fs/devices/devices.h"
#include "kernel/model/model.h"
#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

super_block* nodes;

void update(const device& dev, bool present) {
  const DeviceNode node = describe_node(dev);
  const std::filesystem::path name = node.name;
  const MutexLock lock(nodes->s_names_lock);
  DentryRef entry(dget(nodes->s_root));
  for (const std::filesystem::path& part : name.relative_path()) {
    if (!entry->d_inode && !present) return;
    if (!entry->d_inode) add_ramfs_file(*entry->d_parent->d_inode, *entry, S_IFDIR | 0755, 0);
    if (const DentryRef dir = std::move(entry); lookup_child(*dir, part.native(), entry)) return;
  }
  inode* dir = entry->d_parent->d_inode;
  if (present && !entry->d_inode)
    add_ramfs_file(*dir, *entry, (dev.class_ == &kBlockClass ? S_IFBLK : S_IFCHR) | node.mode,
                   dev.devt);
  if (present || !entry->d_inode || entry->d_inode->i_rdev != dev.devt) return;
  d_drop(entry.get());
  simple_unlink(dir, entry.get());
}

int fill(super_block* sb, void* options, int silent) {
  if (const int error = fill_ramfs(sb, options, silent)) return error;
  nodes = sb;
  ++sb->s_active;  // It stays up to date even while it is not mounted.
  device_node_observer = update;
  for (const device* dev : numbered_devices) update(*dev, true);
  return 0;
}

}  // namespace

file_system_type devtmpfs_type{
    .name = "devtmpfs",
    .mount = [](file_system_type* type, int flags, const char*,
                void* options) { return mount_single(type, flags, options, fill); },
    .kill_sb = kill_litter_super};

}  // namespace drydock
