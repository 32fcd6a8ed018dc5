// The ready-made operations of linux/fs/library.h that need no page cache.
#include "fs/vfs.h"
#include "kernel/core/entries.h"
#include "linux/uaccess.h"

namespace drydock {
namespace {

loff_t seek(file& opened, loff_t offset, int whence, loff_t size, loff_t limit) {
  if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END) return -EINVAL;
  const loff_t base = whence == SEEK_CUR ? opened.f_pos : whence == SEEK_END ? size : 0;
  if (__builtin_add_overflow(base, offset, &offset) || offset < 0 || offset > limit) return -EINVAL;
  return opened.f_pos = offset;
}

// `copy` gives the number of bytes that it left.
template <class Copy>
ssize_t transfer(size_t size, loff_t& pos, size_t available, Copy copy) {
  if (pos < 0) return -EINVAL;
  if (static_cast<size_t>(pos) >= available || !size) return 0;
  size = std::min<size_t>(size, available - pos);
  size -= copy(size);
  pos += static_cast<loff_t>(size);
  return size ? static_cast<ssize_t>(size) : -EFAULT;
}

bool exists(const dentry& entry) { return entry.d_hashed && entry.d_inode; }

int list_children(file* opened, dir_context* context) {
  if (!dir_emit_dots(opened, context)) return 0;
  loff_t position = 2;
  for (const dentry& child : entries<&dentry::d_sib>(opened->f_path.dentry->d_children)) {
    if (!exists(child) || position++ < context->pos) continue;
    const inode& node = *child.d_inode;
    if (!dir_emit(context, reinterpret_cast<const char*>(child.d_name.name), child.d_name.len,
                  node.i_ino, IFTODT(node.i_mode)))
      break;
    ++context->pos;
  }
  return 0;
}

const super_operations kSimpleSuperOps{.statfs = simple_statfs};

}  // namespace

int simple_open(inode* inode, file* file) {
  if (inode->i_private) file->private_data = inode->i_private;
  return 0;
}

int nonseekable_open(inode* /*inode*/, file* file) {
  file->f_mode &= ~(FMODE_LSEEK | FMODE_PREAD | FMODE_PWRITE);
  return 0;
}

int stream_open(inode* inode, file* file) {
  file->f_mode |= FMODE_STREAM;
  return nonseekable_open(inode, file);
}

loff_t noop_llseek(file* file, loff_t /*offset*/, int /*whence*/) { return file->f_pos; }

loff_t generic_file_llseek(file* file, loff_t offset, int whence) {
  const inode& node = *file->f_mapping->host;
  return seek(*file, offset, whence, node.i_size, node.i_sb->s_maxbytes);
}

loff_t default_llseek(file* file, loff_t offset, int whence) {
  return seek(*file, offset, whence, file->f_inode->i_size, LLONG_MAX);
}

loff_t fixed_size_llseek(file* file, loff_t offset, int whence, loff_t size) {
  return seek(*file, offset, whence, size, size);
}

ssize_t simple_read_from_buffer(void* to, size_t size, loff_t* pos, const void* from,
                                size_t available) {
  return transfer(size, *pos, available, [=](size_t part) {
    return copy_to_user(to, static_cast<const char*>(from) + *pos, part);
  });
}

ssize_t simple_write_to_buffer(void* to, size_t available, loff_t* pos, const void* from,
                               size_t size) {
  return transfer(size, *pos, available, [=](size_t part) {
    return copy_from_user(static_cast<char*>(to) + *pos, from, part);
  });
}

bool dir_emit_dots(file* file, dir_context* context) {
  for (const dentry* dir = file->f_path.dentry; context->pos < 2; ++context->pos) {
    const inode& node = *(context->pos ? dir->d_parent : dir)->d_inode;
    if (!dir_emit(context, "..", static_cast<int>(context->pos) + 1, node.i_ino, DT_DIR))
      return false;
  }
  return true;
}

void pin_entry(inode& dir, dentry& entry, inode& node) {
  d_add(dget(&entry), &node);
  if (S_ISDIR(node.i_mode)) inc_nlink(&dir);
  simple_inode_init_ts(&dir);
}

dentry* simple_lookup(inode* /*dir*/, dentry* dentry, unsigned /*flags*/) {
  d_add(dentry, nullptr);
  return nullptr;
}

int simple_empty(dentry* dir) {
  for (const dentry& child : entries<&dentry::d_sib>(dir->d_children)) {
    if (exists(child)) return 0;
  }
  return 1;
}

int simple_link(dentry* old, inode* dir, dentry* dentry) {
  inc_nlink(old->d_inode);
  ihold(old->d_inode);
  pin_entry(*dir, *dentry, *old->d_inode);
  return 0;
}

int simple_unlink(inode* dir, dentry* dentry) {
  drop_nlink(dentry->d_inode);
  simple_inode_init_ts(dir);
  dput(dentry);
  return 0;
}

int simple_rmdir(inode* dir, dentry* dentry) {
  if (!simple_empty(dentry)) return -ENOTEMPTY;
  drop_nlink(dentry->d_inode);
  drop_nlink(dir);
  return simple_unlink(dir, dentry);
}

int simple_rename(mnt_idmap* /*idmap*/, inode* from_dir, dentry* from, inode* to_dir, dentry* to,
                  unsigned flags) {
  if (flags) return -EINVAL;
  const bool directory = S_ISDIR(from->d_inode->i_mode);
  if (const int error = !to->d_inode ? 0
                        : directory  ? simple_rmdir(to_dir, to)
                                     : simple_unlink(to_dir, to))
    return error;
  if (directory) {
    drop_nlink(from_dir);
    inc_nlink(to_dir);
  }
  simple_inode_init_ts(from_dir);
  simple_inode_init_ts(to_dir);
  return 0;
}

int simple_statfs(dentry* dentry, kstatfs* result) {
  *result = {.f_type = static_cast<long>(dentry->d_sb->s_magic),
             .f_bsize = PAGE_SIZE,
             .f_namelen = NAME_MAX};
  return 0;
}

int generic_delete_inode(inode* /*inode*/) { return 1; }

const file_operations simple_dir_operations{.llseek = default_llseek,
                                            .iterate_shared = list_children};
const inode_operations simple_dir_inode_operations{.lookup = simple_lookup};

int simple_fill_super(super_block* sb, unsigned long magic, const tree_descr* files) {
  const auto make = [sb](unsigned long ino, umode_t mode, const file_operations* ops) {
    inode* node = new_inode(sb);
    node->i_ino = ino;
    node->i_mode = mode;
    node->i_fop = ops;
    simple_inode_init_ts(node);
    return node;
  };
  sb->s_magic = magic;
  sb->s_op = &kSimpleSuperOps;
  inode* root = make(1, S_IFDIR | 0755, &simple_dir_operations);
  root->i_op = &simple_dir_inode_operations;
  set_nlink(root, 2);
  sb->s_root = d_make_root(root);
  for (unsigned long i = 0; !files[i].name || *files[i].name; ++i) {
    if (files[i].name)
      d_add(d_alloc_name(sb->s_root, files[i].name),
            make(i, S_IFREG | files[i].mode, files[i].ops));
  }
  return 0;
}

}  // namespace drydock
