// What the parts of the VFS share, and what it offers file systems and the layers above.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernel/sched/scheduler.h"
#include "linux/file.h"
#include "linux/pagemap.h"

namespace drydock {

// Mounts the root, /proc, /sys, /dev and debugfs. Only the first call does anything.
void init_file_systems();

// A path that holds its mount and its dentry.
class Path : public path {
 public:
  Path() : path{} {}
  Path(vfsmount* mount, struct dentry* entry) : path{mount, entry} { path_get(this); }
  explicit Path(const path& other) : Path(other.mnt, other.dentry) {}
  Path(const Path& other) : Path(other.mnt, other.dentry) {}
  Path& operator=(Path other) {
    std::swap<path>(*this, other);
    return *this;
  }
  ~Path() { path_put(this); }

  inode& node() const { return *dentry->d_inode; }
};

template <auto kPut>
struct Putter {
  void operator()(auto* held) const { kPut(held); }
};
using DentryRef = std::unique_ptr<dentry, Putter<dput>>;
using FileRef = std::unique_ptr<file, Putter<fput>>;

// The dentry cache.
inline std::string_view name_of(const dentry& entry) {
  return {reinterpret_cast<const char*>(entry.d_name.name), entry.d_name.len};
}
// The child of this name, which may have no inode. The caller holds the names lock.
int lookup_child(dentry& dir, std::string_view name, DentryRef& child);
// Gives `from` the place and name of `to`, which is dropped.
void move_dentry(dentry& from, dentry& to);
bool is_within(const dentry* entry, const dentry* ancestor);
// Forgets every dentry below `top` that nothing holds.
void shrink_dentries(dentry& top);

// Walking. All give 0 or a negative errno.
struct FileName : std::string_view {
  template <std::convertible_to<std::string_view> Text>
  FileName(const Text& text, const path* from = nullptr)  // NOLINT(google-explicit-constructor)
      : std::string_view(text), start(from) {}

  const path* start;  // Where a relative name starts, if not at the working directory.
};
enum class Links : uint8_t { kFollow, kKeepLast };
int walk_path(FileName name, Links links, Path& found);
// Stops before the last component, which is "" for the root.
int walk_to_parent(FileName name, Path& dir, std::string& last);
// For open() to create: follows links until the last component is not one.
int walk_to_target(FileName name, Path& dir, std::string& last);
int link_target(dentry& link, std::string& target);
// From the running process's root, as getcwd() and /proc show it.
std::string path_text(const path& place);

// Mounts.
const list_head& mounts();
vfsmount* root_mount();
vfsmount* mount_on(const path& place);
void mount_root(file_system_type& type);
// A mount that is in no tree, for the kernel's own use.
vfsmount* mount_internally(file_system_type& type);
inline bool is_read_only(const path& place) {
  return place.mnt->mnt_flags & MNT_READONLY || place.mnt->mnt_sb->s_flags & SB_RDONLY;
}

// Superblocks.
const std::vector<file_system_type*>& file_system_types();
const list_head& superblocks();
// Makes one and fills it. It is killed if that fails.
dentry* mount_new(file_system_type& type, int flags, block_device* device, void* options,
                  fill_super_t fill);
dentry* mount_again(super_block& sb);
// Gives the root, or ERR_PTR(). `options` are separated by commas.
dentry* mount_type(file_system_type& type, int flags, const std::string& source,
                   std::string options);
int reconfigure(super_block& sb, int flags, const std::string& options);
inline bool is_full(const super_block::quota& quota) {
  return quota.limit && quota.used >= quota.limit;
}
void deactivate_super(super_block& sb);

// Files.

struct DirectoryEntry {
  std::string name;
  u64 ino;
  unsigned type;
};

// Every file is one of these.
struct OpenFile : file {
  std::vector<DirectoryEntry> listing;  // What a program is part of the way through reading.
  bool watched = false;                 // By an epoll set.
  mutex position_lock = __MUTEX_INITIALIZER(position_lock);
};
void remove_from_epoll_sets(const file& closing);
size_t open_file_count();
// What poll() says of it.
__poll_t poll_file(file& polled, poll_table_struct* table);
file* open_path(const path& place, int flags);
// A file with no name, such as a pipe or a socket, whose inode has this mode. release() will run.
// Opening a pipe or a device of this kind through /proc/PID/fd gives the same file.
file* open_anonymous(umode_t mode, const file_operations& ops, void* private_data, int flags);
// Gives the running process the caller's reference. Returns the first free descriptor from `lowest`
// on, or puts the file. `flags` may have O_CLOEXEC.
int install_file(file* opened, int flags = 0, int lowest = 0);
void close_files_on_exec();
// Sleeps until `ready()`, unless the file is non-blocking. Gives 0, -EAGAIN or -ERESTARTSYS.
template <class Condition>
int wait_for_file(const file& opened, wait_queue_head_t& queue, Condition ready) {
  if (!ready() && opened.f_flags & O_NONBLOCK) return -EAGAIN;
  return wait_interruptibly(queue, ready);
}
void init_file_tables();
const fs_struct& current_fs();
int create_file(const Path& dir, const std::string& last, umode_t mode);
int truncate_file(dentry& entry, loff_t size);
// If the running process may not make a file this large, it gets SIGXFSZ and this gives -EFBIG.
int check_file_size(u64 size);
// Keeps writers from a program's file until it is closed. -ETXTBSY if there is one already.
int deny_writes(const file& program);
// Whether a file is open for writing through this mount or, with `anywhere`, on its file system.
bool has_writers(const vfsmount& mount, bool anywhere);

// The page cache.
void init_mapping(address_space& mapping, inode& host);
void free_mapping(address_space& mapping);
unsigned long cached_pages();
// Stores the dirty pages from `first` up to `end`.
int write_back_pages(address_space& mapping, pgoff_t first, pgoff_t end);
// Those that are dirty or on their way to being stored.
std::vector<const page*> unsaved_pages(const address_space& mapping);
// Writes up to `limit`, which lies ahead, and extends the file. The caller holds the inode's lock.
ssize_t write_through_cache(kiocb& request, iov_iter& from, loff_t limit);

// Special files.
extern const file_operations kCharDeviceOps, kFifoOps;
void release_char_device(const file& opened);

// Directories in the dentry cache: gives `entry` the inode, and the reference that keeps it.
void pin_entry(inode& dir, dentry& entry, inode& node);

// ramfs, on which other file systems build.
extern file_system_type ramfs_type, tmpfs_type;
int fill_ramfs(super_block* sb, void* options, int silent);
// Makes a file of any type but a link.
inode& add_ramfs_file(inode& dir, dentry& entry, umode_t mode, dev_t dev);

}  // namespace drydock
