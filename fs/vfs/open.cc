// The life of an open file.
#include <algorithm>
#include <set>

#include "fs/syscalls.h"
#include "fs/vfs/locks.h"
#include "kernel/lib/format.h"
#include "kernel/process/process.h"
#include "kernel/sched/scheduler.h"
#include "linux/module.h"

namespace drydock {
namespace {

// The regular files that are open for writing, which keep their mounts writable.
std::set<const file*> writers;

// The files that processes run.
std::set<std::pair<const inode*, const file*>> programs;

size_t files_open;
// An inode of this mount has one file, which is in its i_private until that is closed.
vfsmount* anonymous_mount;

bool is_anonymous(const inode& node) {
  return anonymous_mount && node.i_sb == anonymous_mount->mnt_sb;
}

bool is_running(const inode& node) {
  const auto found = programs.lower_bound({&node, nullptr});
  return found != programs.end() && found->first == &node;
}

fmode_t mode_for(int flags) { return (flags + 1) & O_ACCMODE; }

file* open_again(const inode& node, int flags) {
  auto* only = static_cast<file*>(node.i_private);
  if (!only || !(S_ISFIFO(node.i_mode) || S_ISCHR(node.i_mode))) return error_pointer(-ENXIO);
  return mode_for(flags) & ~only->f_mode ? error_pointer(-EACCES) : get_file(only);
}

file* new_file(const path& place, int flags) {
  ++files_open;
  inode& node = *place.dentry->d_inode;
  path_get(&place);
  return new OpenFile{{.f_op = node.i_fop,
                       .f_path = place,
                       .f_inode = &node,
                       .f_mapping = node.i_mapping,
                       .f_flags = static_cast<unsigned>(flags),
                       .f_mode = mode_for(flags),
                       .f_count = 1}};
}

int find_or_create(FileName name, int flags, umode_t mode, Path& place, bool& created) {
  if (flags & O_CREAT) {
    if (name.ends_with('/')) return -EISDIR;
    Path dir;
    std::string last;
    int error = flags & (O_EXCL | O_NOFOLLOW) ? walk_to_parent(name, dir, last)
                                              : walk_to_target(name, dir, last);
    if (!error) error = create_file(dir, last, mode);
    if (error && (error != -EEXIST || flags & O_EXCL)) return error;
    created = !error;
  }
  return walk_path(name, flags & O_NOFOLLOW ? Links::kKeepLast : Links::kFollow, place);
}

int check_access(const Path& place, int flags) {
  const umode_t mode = place.node().i_mode;
  const bool writes = (flags & O_ACCMODE) != O_RDONLY || flags & (O_TRUNC | O_CREAT);
  if (flags & O_DIRECTORY && !S_ISDIR(mode)) return -ENOTDIR;
  if (S_ISLNK(mode)) return -ELOOP;
  if (writes && S_ISDIR(mode)) return -EISDIR;
  return writes && S_ISREG(mode) && is_read_only(place) ? -EROFS : 0;
}

file* open_name(FileName name, int flags, umode_t mode) {
  Path place;
  bool created = false;
  int error = find_or_create(name, flags, mode, place, created);
  if (!error) error = check_access(place, flags);
  if (error) return error_pointer(error);
  file* opened = open_path(place, flags);
  if (IS_ERR(opened) || created || !(flags & O_TRUNC) || !S_ISREG(place.node().i_mode))
    return opened;
  if (!(error = truncate_file(*place.dentry, 0))) return opened;
  fput(opened);
  return error_pointer(error);
}

}  // namespace

file* open_path(const path& place, int flags) {
  if (is_anonymous(*place.dentry->d_inode)) return open_again(*place.dentry->d_inode, flags);
  if (mode_for(flags) & FMODE_WRITE && is_running(*place.dentry->d_inode))
    return error_pointer(-ETXTBSY);
  if (!try_module_get(place.dentry->d_inode->i_fop->owner)) return error_pointer(-ENODEV);
  FileRef opened(new_file(place, flags));
  opened->f_mode |= FMODE_LSEEK | FMODE_PREAD | FMODE_PWRITE;
  if (const int error = opened->f_op->open ? opened->f_op->open(opened->f_inode, opened.get()) : 0)
    return error_pointer(error);
  opened->f_mode |= FMODE_OPENED;
  opened->f_flags &= ~(O_CREAT | O_EXCL | O_TRUNC | O_NOCTTY | O_CLOEXEC);
  if (opened->f_mode & FMODE_WRITE && S_ISREG(opened->f_inode->i_mode))
    writers.insert(opened.get());
  return opened.release();
}

file* open_anonymous(umode_t mode, const file_operations& ops, void* private_data, int flags) {
  if (!anonymous_mount) anonymous_mount = mount_internally(ramfs_type);
  inode* node = new_inode(anonymous_mount->mnt_sb);
  node->i_mode = mode;
  node->i_ino = get_next_ino();
  node->i_fop = &ops;
  const DentryRef entry(d_make_root(node));
  __module_get(ops.owner);
  file* opened = new_file({anonymous_mount, entry.get()}, flags & ~O_CLOEXEC);
  node->i_private = opened;
  opened->f_mode |= FMODE_OPENED | FMODE_STREAM;
  opened->private_data = private_data;
  return opened;
}

void fput(file* file) {
  if (--file->f_count) return;
  if (is_anonymous(*file->f_inode)) file->f_inode->i_private = nullptr;
  drop_locks(*file->f_inode, file);
  if (static_cast<OpenFile*>(file)->watched) remove_from_epoll_sets(*file);
  if (file->f_mode & FMODE_OPENED && file->f_op->release) file->f_op->release(file->f_inode, file);
  if (S_ISCHR(file->f_inode->i_mode)) release_char_device(*file);
  module_put(file->f_op->owner);
  writers.erase(file);
  programs.erase({file->f_inode, file});
  path_put(&file->f_path);
  delete static_cast<OpenFile*>(file);
  --files_open;
}

size_t open_file_count() { return files_open; }

bool has_writers(const vfsmount& mount, bool anywhere) {
  return std::ranges::any_of(writers, [&](const file* each) {
    return anywhere ? each->f_inode->i_sb == mount.mnt_sb : each->f_path.mnt == &mount;
  });
}

int deny_writes(const file& program) {
  if (std::ranges::count(writers, program.f_inode, &file::f_inode)) return -ETXTBSY;
  programs.emplace(program.f_inode, &program);
  return 0;
}

int check_file_size(u64 size) {
  if (size <= limit_of(RLIMIT_FSIZE)) return 0;
  send_sig(SIGXFSZ, cpu.current, 0);
  return -EFBIG;
}

int truncate_file(dentry& entry, loff_t size) {
  inode& node = *entry.d_inode;
  if (is_running(node)) return -ETXTBSY;
  if (const int error = size > node.i_size ? check_file_size(size) : 0) return error;
  if (size > node.i_sb->s_maxbytes) return -EFBIG;
  const MutexLock lock(node.i_rwsem);
  iattr change{ATTR_SIZE, size};
  return (node.i_op->setattr ? node.i_op->setattr : simple_setattr)(nullptr, &entry, &change);
}

file* filp_open(const char* name, int flags, umode_t mode) {
  might_sleep();
  init_file_systems();
  return open_name(name, flags, mode);
}

int filp_close(file* file, fl_owner_t owner) {
  const int error = file->f_op->flush ? file->f_op->flush(file, owner) : 0;
  drop_locks(*file->f_inode, owner);
  fput(file);
  return error;
}

int sys_open(FileName name, int flags, umode_t mode) {
  file* opened = open_name(name, flags, mode);
  return IS_ERR(opened) ? PTR_ERR_OR_ZERO(opened) : install_file(opened, flags);
}

}  // namespace drydock
