// The system calls that make, remove, move and inspect names.
#include "fs/syscalls.h"
#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

bool is_ordinary(std::string_view name) { return !name.empty() && name != "." && name != ".."; }
bool is_directory(const dentry& entry) { return S_ISDIR(entry.d_inode->i_mode); }
umode_t masked(umode_t mode) { return mode & ~current_fs().umask; }

// Calls make(directory, entry) for a name that does not exist yet.
template <class Make>
int add_name(const Path& dir, const std::string& last, Make make) {
  if (!is_ordinary(last)) return -EEXIST;
  const MutexLock lock(dir.dentry->d_sb->s_names_lock);
  DentryRef entry;
  if (const int error = lookup_child(*dir.dentry, last, entry)) return error;
  if (entry->d_inode) return -EEXIST;
  return is_read_only(dir) ? -EROFS : make(dir, entry.get());
}

template <class Make>
int add_name(FileName name, Make make) {
  Path dir;
  std::string last;
  const int error = walk_to_parent(name, dir, last);
  return error ? error : add_name(dir, last, make);
}

int remove_name(FileName name, bool directory) {
  Path dir;
  std::string last;
  if (const int error = walk_to_parent(name, dir, last)) return error;
  if (!is_ordinary(last))
    return !directory ? -EISDIR : last == "." ? -EINVAL : last.empty() ? -EBUSY : -ENOTEMPTY;
  if (is_read_only(dir)) return -EROFS;
  DentryRef entry;  // It outlives the lock, because the inode may go with it.
  const MutexLock lock(dir.dentry->d_sb->s_names_lock);
  if (const int error = lookup_child(*dir.dentry, last, entry)) return error;
  if (!entry->d_inode) return -ENOENT;
  if (is_directory(*entry) && !directory) return -EISDIR;
  if (!is_directory(*entry) && (directory || name.ends_with('/'))) return -ENOTDIR;
  auto* remove = directory ? dir.node().i_op->rmdir : dir.node().i_op->unlink;
  if (!remove) return -EPERM;
  if (entry->d_mounts) return -EBUSY;
  const int error = remove(&dir.node(), entry.get());
  if (!error) d_drop(entry.get());
  return error;
}

int check_rename(const dentry& from, const dentry& to) {
  if (is_within(to.d_parent, &from)) return -EINVAL;
  if (is_within(from.d_parent, &to)) return -ENOTEMPTY;
  if (to.d_inode && is_directory(from) != is_directory(to))
    return is_directory(to) ? -EISDIR : -ENOTDIR;
  if (!from.d_parent->d_inode->i_op->rename) return -EPERM;
  return from.d_mounts || to.d_mounts ? -EBUSY : 0;
}

int move_to_directory(FileName name, path& moved) {
  Path place;
  if (const int error = walk_path(name, Links::kFollow, place)) return error;
  if (!is_directory(*place.dentry)) return -ENOTDIR;
  std::swap<path>(moved, place);
  return 0;
}

}  // namespace

int create_file(const Path& dir, const std::string& last, umode_t mode) {
  return add_name(dir, last, [mode](const Path& in, dentry* entry) {
    auto* create = in.node().i_op->create;
    return create ? create(nullptr, &in.node(), entry, S_IFREG | masked(mode & ~S_IFMT), true)
                  : -EACCES;
  });
}

int sys_mkdir(FileName name, umode_t mode) {
  return add_name(name, [mode](const Path& dir, dentry* entry) {
    auto* make = dir.node().i_op->mkdir;
    return make ? make(nullptr, &dir.node(), entry, masked(mode & ~S_IFMT)) : -EPERM;
  });
}

int sys_mknod(FileName name, umode_t mode, dev_t dev) {
  if (!S_ISCHR(mode) && !S_ISBLK(mode) && !S_ISFIFO(mode) && !S_ISSOCK(mode)) return -EINVAL;
  return add_name(name, [=](const Path& dir, dentry* entry) {
    auto* make = dir.node().i_op->mknod;
    return make ? make(nullptr, &dir.node(), entry, masked(mode), dev) : -EPERM;
  });
}

int sys_symlink(std::string_view target, FileName name) {
  if (target.empty()) return -ENOENT;
  if (target.size() >= PATH_MAX) return -ENAMETOOLONG;
  return add_name(name, [target](const Path& dir, dentry* entry) {
    auto* make = dir.node().i_op->symlink;
    return make ? make(nullptr, &dir.node(), entry, std::string(target).c_str()) : -EPERM;
  });
}

int sys_link(FileName existing, FileName name, Links links) {
  Path old;
  if (const int error = walk_path(existing, links, old)) return error;
  if (!old.node().i_nlink) return -ENOENT;
  return add_name(name, [&old](const Path& dir, dentry* entry) {
    if (dir.mnt != old.mnt) return -EXDEV;
    auto* link = dir.node().i_op->link;
    return link && !is_directory(*old.dentry) ? link(old.dentry, &dir.node(), entry) : -EPERM;
  });
}

int sys_unlink(FileName name) { return remove_name(name, false); }
int sys_rmdir(FileName name) { return remove_name(name, true); }

int sys_rename(FileName from, FileName to) {
  Path from_dir, to_dir;
  std::string from_name, to_name;
  if (const int error = walk_to_parent(from, from_dir, from_name)) return error;
  if (const int error = walk_to_parent(to, to_dir, to_name)) return error;
  if (from_dir.mnt != to_dir.mnt) return -EXDEV;
  if (!is_ordinary(from_name) || !is_ordinary(to_name)) return -EBUSY;
  if (is_read_only(from_dir)) return -EROFS;
  DentryRef source, target;
  const MutexLock lock(from_dir.dentry->d_sb->s_names_lock);
  if (const int error = lookup_child(*from_dir.dentry, from_name, source)) return error;
  if (!source->d_inode) return -ENOENT;
  if (const int error = lookup_child(*to_dir.dentry, to_name, target)) return error;
  if (!is_directory(*source) && (from.ends_with('/') || to.ends_with('/'))) return -ENOTDIR;
  if (source->d_inode == target->d_inode) return 0;
  if (const int error = check_rename(*source, *target)) return error;
  const int error = from_dir.node().i_op->rename(nullptr, &from_dir.node(), source.get(),
                                                 &to_dir.node(), target.get(), 0);
  if (!error) move_dentry(*source, *target);
  return error;
}

FileStatus status_of(const inode& node) {
  const u64 pages = node.i_sb->s_bdev ? PFN_UP(node.i_size) : node.i_data.nrpages;
  return {node.i_mode,  node.i_sb->s_dev, node.i_rdev,  node.i_ino,
          node.i_nlink, node.i_size,      node.i_mtime, pages * (PAGE_SIZE / 512)};
}

// No file system on a disk here has anywhere to keep a mode.
int sys_chmod(const path& place, umode_t mode) {
  constexpr umode_t kPermissions = 07777;
  inode& node = *place.dentry->d_inode;
  if (is_read_only(place)) return -EROFS;
  if (node.i_sb->s_bdev) return (mode ^ node.i_mode) & kPermissions ? -EPERM : 0;
  node.i_mode = (node.i_mode & ~kPermissions) | (mode & kPermissions);
  return 0;
}

int sys_stat(FileName name, FileStatus& status, Links links) {
  Path place;
  if (const int error = walk_path(name, links, place)) return error;
  status = status_of(place.node());
  return 0;
}

int sys_statfs(const path& place, kstatfs& status) {
  status = {};
  auto* describe = place.mnt->mnt_sb->s_op->statfs;
  return describe ? describe(place.dentry, &status) : -ENOSYS;
}

int sys_readlink(FileName name, std::string& target) {
  Path place;
  const int error = walk_path(name, Links::kKeepLast, place);
  return error ? error : link_target(*place.dentry, target);
}

int sys_chdir(FileName name) { return move_to_directory(name, cpu.current->fs->pwd); }
int sys_chroot(FileName name) { return move_to_directory(name, cpu.current->fs->root); }

std::string sys_getcwd() { return path_text(current_fs().pwd); }

}  // namespace drydock
