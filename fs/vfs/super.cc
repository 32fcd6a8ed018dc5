// Types of file system, and the life of a superblock.
#include <algorithm>

#include "fs/syscalls.h"
#include "kernel/core/entries.h"
#include "kernel/lib/format.h"
#include "linux/module.h"

namespace drydock {
namespace {

std::vector<file_system_type*> types;
LIST_HEAD(all_superblocks);
const super_operations kNoSuperOps{};

}  // namespace

const std::vector<file_system_type*>& file_system_types() { return types; }
const list_head& superblocks() { return all_superblocks; }

int register_filesystem(file_system_type* type) {
  if (std::ranges::count(types, std::string_view(type->name), &file_system_type::name))
    return -EBUSY;
  types.push_back(type);
  return 0;
}

int unregister_filesystem(file_system_type* type) { return std::erase(types, type) ? 0 : -EINVAL; }

dentry* mount_new(file_system_type& type, int flags, block_device* device, void* options,
                  fill_super_t fill) {
  static dev_t last_anonymous_device;
  auto* sb = new super_block{.s_type = &type,
                             .s_op = &kNoSuperOps,
                             .s_dev = ++last_anonymous_device,
                             .s_bdev = device,
                             .s_flags = static_cast<unsigned long>(flags),
                             .s_blocksize = PAGE_SIZE,
                             .s_blocksize_bits = PAGE_SHIFT,
                             .s_maxbytes = INT_MAX,
                             .s_active = 1};
  __module_get(type.owner);
  mutex_init(&sb->s_names_lock);
  INIT_LIST_HEAD(&sb->s_inodes);
  list_add_tail(&sb->s_list, &all_superblocks);
  const int error = fill(sb, options, 0);
  if (!error) return dget(sb->s_root);
  deactivate_super(*sb);
  return error_pointer(error);
}

dentry* mount_again(super_block& sb) {
  ++sb.s_active;
  return dget(sb.s_root);
}

dentry* mount_nodev(file_system_type* type, int flags, void* options, fill_super_t fill) {
  return mount_new(*type, flags, nullptr, options, fill);
}

dentry* mount_single(file_system_type* type, int flags, void* options, fill_super_t fill) {
  for (super_block& sb : entries<&super_block::s_list>(all_superblocks)) {
    if (sb.s_type == type) return mount_again(sb);
  }
  return mount_nodev(type, flags, options, fill);
}

void deactivate_super(super_block& sb) {
  if (--sb.s_active) return;
  list_del(&sb.s_list);
  sb.s_type->kill_sb(&sb);
  module_put(sb.s_type->owner);
  delete &sb;
}

void kill_anon_super(super_block* sb) {
  if (!sb->s_root) return;
  sync_filesystem(sb);
  shrink_dentries(*sb->s_root);
  dput(std::exchange(sb->s_root, nullptr));
  if (sb->s_op->put_super) sb->s_op->put_super(sb);
  WARN(!list_empty(&sb->s_inodes), "%s is unmounted with inodes still in use", sb->s_type->name);
}

void kill_litter_super(super_block* sb) {
  std::vector<dentry*> pinned;
  if (sb->s_root) pinned.push_back(sb->s_root);
  for (size_t i = 0; i < pinned.size(); ++i) {
    for (dentry& child : entries<&dentry::d_sib>(pinned[i]->d_children)) {
      if (child.d_hashed && child.d_inode) pinned.push_back(&child);
    }
  }
  for (; pinned.size() > 1; pinned.pop_back()) dput(pinned.back());
  kill_anon_super(sb);
}

int sync_filesystem(super_block* sb) {
  // Writing sleeps, and the list may change meanwhile.
  std::vector<inode*> held;
  for (inode& node : entries<&inode::i_sb_list>(sb->s_inodes)) {
    if (!node.i_data.a_ops->writepage) continue;
    ihold(&node);
    held.push_back(&node);
  }
  int error = 0;
  for (inode* node : held) {
    error = std::min(error, filemap_write_and_wait(&node->i_data));
    iput(node);
  }
  return std::min(error, sb->s_op->sync_fs ? sb->s_op->sync_fs(sb, 1) : 0);
}

int sys_sync() {
  std::vector<super_block*> held;
  for (super_block& sb : entries<&super_block::s_list>(all_superblocks)) {
    if (sb.s_root) ++held.emplace_back(&sb)->s_active;
  }
  int error = 0;
  // The newest first: a file system writes into the cache of its device, which is older.
  for (; !held.empty(); held.pop_back()) {
    error = std::min(error, sync_filesystem(held.back()));
    deactivate_super(*held.back());
  }
  return error;
}

}  // namespace drydock
