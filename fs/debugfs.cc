#include "linux/debugfs.h"

#include <fmt/core.h>

#include <map>

#include "fs/nodefs.h"
#include "fs/vfs.h"
#include "kernel/core/entries.h"
#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "kernel/sched/scheduler.h"
#include "linux/module.h"
#include "linux/poll.h"

namespace drydock {
namespace {

// The driver's operations stand behind a proxy, which keeps calls away once the file is removed.
struct Proxy {
  const file_operations* real;
  int calls = 0;
};
std::map<const inode*, Proxy> proxies;
DECLARE_WAIT_QUEUE_HEAD(call_ended);

template <auto kOperation, int kIfAbsent, class... Arguments>
auto forward(file* opened, Arguments... arguments)
    -> decltype((file_operations{}.*kOperation)(opened, arguments...)) {
  if (!opened->f_inode->i_nlink) return -EIO;
  Proxy& proxy = proxies.at(opened->f_inode);
  if (!(proxy.real->*kOperation)) return kIfAbsent;
  ++proxy.calls;
  const auto result = (proxy.real->*kOperation)(opened, arguments...);
  --proxy.calls;
  wake_up_all(&call_ended);
  return result;
}

int open_proxy(inode* node, file* opened) {
  const file_operations& real = *proxies.at(node).real;
  if (!node->i_nlink || !try_module_get(real.owner)) return -ENOENT;
  const int error = real.open ? real.open(node, opened) : 0;
  if (error) module_put(real.owner);
  return error;
}

int release_proxy(inode* node, file* opened) {
  const file_operations& real = *proxies.at(node).real;
  if (real.release) real.release(node, opened);
  module_put(real.owner);
  return 0;
}

const file_operations kProxyOps{
    .llseek = forward<&file_operations::llseek, -ESPIPE>,
    .read = forward<&file_operations::read, -EINVAL>,
    .write = forward<&file_operations::write, -EINVAL>,
    .poll = forward<&file_operations::poll, EPOLLIN | EPOLLOUT>,
    .unlocked_ioctl = forward<&file_operations::unlocked_ioctl, -ENOTTY>,
    .open = open_proxy,
    .release = release_proxy};
const super_operations kSuperOps{.evict_inode = [](inode* node) { proxies.erase(node); },
                                 .statfs = simple_statfs};

dentry* mount_debugfs(file_system_type* type, int flags, const char* /*source*/, void* options) {
  return mount_single(type, flags, options, [](super_block* sb, void*, int) {
    const tree_descr none{""};
    simple_fill_super(sb, 0x64626720, &none);
    sb->s_op = &kSuperOps;
    return 0;
  });
}

dentry* add(const char* name, umode_t mode, dentry* parent) {
  static vfsmount* const mount = mount_internally(debugfs_type);
  if (IS_ERR(parent)) return parent;
  if (!parent) parent = mount->mnt_root;
  const MutexLock lock(mount->mnt_sb->s_names_lock);
  DentryRef entry;
  if (const int error = lookup_child(*parent, name, entry)) return error_pointer(error);
  if (entry->d_inode) {
    pr_err("debugfs: '%s' is there already\n", name);
    return error_pointer(-EEXIST);
  }
  inode& node = add_ramfs_file(*parent->d_inode, *entry, mode, 0);
  if (S_ISDIR(mode)) node.i_op = &simple_dir_inode_operations;
  notify(event::Acquired{event::Acquired::kRegistration, entry.get(), "an entry in debugfs"});
  return entry.get();
}

template <class T, bool kHex>
ssize_t read_variable(file* opened, char* buffer, size_t size, loff_t* pos) {
  if (!(opened->f_inode->i_mode & S_IRUGO)) return -EACCES;
  const u64 value = *static_cast<T*>(opened->f_inode->i_private);
  const std::string text = std::is_same_v<T, bool> ? (value ? "Y\n" : "N\n")
                           : kHex                  ? fmt::format("0x{:08x}\n", value)
                                                   : fmt::format("{}\n", value);
  return simple_read_from_buffer(buffer, size, pos, text.data(), text.size());
}

template <class T>
ssize_t write_variable(file* opened, const char* buffer, size_t size, loff_t* /*pos*/) {
  if (!(opened->f_inode->i_mode & S_IWUGO)) return -EACCES;
  T& variable = *static_cast<T*>(opened->f_inode->i_private);
  int error = 0;
  if constexpr (std::is_same_v<T, bool>) {
    error = kstrtobool_from_user(buffer, size, &variable);
  } else if (unsigned long value = 0; !(error = kstrtoul_from_user(buffer, size, 0, &value))) {
    variable = static_cast<T>(value);
  }
  return error ? error : static_cast<ssize_t>(size);
}

template <bool kHex = false, class T>
void add_variable(const char* name, umode_t mode, dentry* parent, T* value) {
  static const file_operations kOps{
      .llseek = default_llseek, .read = read_variable<T, kHex>, .write = write_variable<T>};
  debugfs_create_file(name, mode, parent, value, &kOps);
}

}  // namespace

file_system_type debugfs_type{
    .name = "debugfs", .mount = mount_debugfs, .kill_sb = kill_litter_super};

dentry* debugfs_create_dir(const char* name, dentry* parent) {
  return add(name, S_IFDIR | 0755, parent);
}

dentry* debugfs_create_file(const char* name, umode_t mode, dentry* parent, void* data,
                            const file_operations* fops) {
  static const file_operations kNoOps{};
  dentry* entry = add(name, S_IFREG | (mode & 0777), parent);
  if (IS_ERR(entry)) return entry;
  entry->d_inode->i_private = data;
  entry->d_inode->i_fop = &kProxyOps;
  proxies[entry->d_inode] = {fops ? fops : &kNoOps};
  return entry;
}

void debugfs_remove(dentry* entry) {
  if (IS_ERR_OR_NULL(entry)) return;
  might_sleep();
  const DentryRef held(dget(entry));
  for (dentry& child : entries<&dentry::d_sib>(entry->d_children)) {
    if (child.d_hashed && child.d_inode) debugfs_remove(&child);
  }
  d_drop(entry);
  (S_ISDIR(entry->d_inode->i_mode) ? simple_rmdir : simple_unlink)(entry->d_parent->d_inode, entry);
  if (const auto proxy = proxies.find(entry->d_inode); proxy != proxies.end())
    wait_until(call_ended, [&] { return !proxy->second.calls; });
  notify(event::Released{entry});
}

void debugfs_create_u8(const char* name, umode_t mode, dentry* parent, u8* value) {
  add_variable(name, mode, parent, value);
}
void debugfs_create_u16(const char* name, umode_t mode, dentry* parent, u16* value) {
  add_variable(name, mode, parent, value);
}
void debugfs_create_u32(const char* name, umode_t mode, dentry* parent, u32* value) {
  add_variable(name, mode, parent, value);
}
void debugfs_create_u64(const char* name, umode_t mode, dentry* parent, u64* value) {
  add_variable(name, mode, parent, value);
}
void debugfs_create_x32(const char* name, umode_t mode, dentry* parent, u32* value) {
  add_variable<true>(name, mode, parent, value);
}
void debugfs_create_bool(const char* name, umode_t mode, dentry* parent, bool* value) {
  add_variable(name, mode, parent, value);
}

}  // namespace drydock
