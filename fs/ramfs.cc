// Files that live only in the dentry and page caches.
#include "fs/vfs.h"

namespace drydock {
namespace {

constexpr unsigned long kMagic = 0x858458f6;

inode& make_inode(super_block& sb, umode_t mode, dev_t dev);

int make_node(mnt_idmap* /*idmap*/, inode* dir, dentry* entry, umode_t mode, dev_t dev) {
  if (is_full(dir->i_sb->s_files)) return -ENOSPC;
  add_ramfs_file(*dir, *entry, mode, dev);
  return 0;
}

int make_link(mnt_idmap* /*idmap*/, inode* dir, dentry* entry, const char* target) {
  if (is_full(dir->i_sb->s_files)) return -ENOSPC;
  inode& node = add_ramfs_file(*dir, *entry, S_IFLNK | 0777, 0);
  node.i_private = new std::string(target);
  node.i_size = static_cast<loff_t>(std::strlen(target));
  return 0;
}

int describe(dentry* entry, kstatfs* result) {
  const super_block::quota& pages = entry->d_sb->s_pages;
  simple_statfs(entry, result);
  result->f_blocks = pages.limit;
  result->f_bfree = result->f_bavail = pages.limit - std::min(pages.used, pages.limit);
  return 0;
}

void evict(inode* node) {
  --node->i_sb->s_files.used;
  if (S_ISLNK(node->i_mode)) delete static_cast<std::string*>(node->i_private);
}

const file_operations kFileOps{.llseek = generic_file_llseek,
                               .read_iter = generic_file_read_iter,
                               .write_iter = generic_file_write_iter,
                               .mmap = generic_file_mmap,
                               .fsync = generic_file_fsync};

const inode_operations kLinkOps{.get_link = [](dentry*, inode* node, delayed_call*) {
  return static_cast<std::string*>(node->i_private)->c_str();
}};

const inode_operations kDirectoryOps{
    .lookup = simple_lookup,
    .create = [](mnt_idmap* idmap, inode* dir, dentry* entry, umode_t mode,
                 bool) { return make_node(idmap, dir, entry, mode, 0); },
    .link = simple_link,
    .unlink = simple_unlink,
    .symlink = make_link,
    .mkdir = [](mnt_idmap* idmap, inode* dir, dentry* entry,
                umode_t mode) { return make_node(idmap, dir, entry, S_IFDIR | mode, 0); },
    .rmdir = simple_rmdir,
    .mknod = make_node,
    .rename = simple_rename,
};

const super_operations kSuperOps{.evict_inode = evict, .statfs = describe};

inode& make_inode(super_block& sb, umode_t mode, dev_t dev) {
  inode& node = *new_inode(&sb);
  ++sb.s_files.used;
  node.i_ino = get_next_ino();
  simple_inode_init_ts(&node);
  init_special_inode(&node, mode, dev);
  if (S_ISREG(mode)) node.i_fop = &kFileOps;
  if (S_ISLNK(mode)) node.i_op = &kLinkOps;
  if (S_ISDIR(mode)) {
    node.i_op = &kDirectoryOps;
    node.i_fop = &simple_dir_operations;
    inc_nlink(&node);
  }
  return node;
}

}  // namespace

inode& add_ramfs_file(inode& dir, dentry& entry, umode_t mode, dev_t dev) {
  inode& node = make_inode(*dir.i_sb, mode, dev);
  pin_entry(dir, entry, node);
  return node;
}

int fill_ramfs(super_block* sb, void* options, int /*silent*/) {
  if (options) {
    pr_err("%s: no option is supported: '%s'\n", sb->s_type->name, static_cast<char*>(options));
    return -EINVAL;
  }
  sb->s_magic = kMagic;
  sb->s_op = &kSuperOps;
  sb->s_maxbytes = MAX_LFS_FILESIZE;
  sb->s_root = d_make_root(&make_inode(*sb, S_IFDIR | 0755, 0));
  return 0;
}

}  // namespace drydock
