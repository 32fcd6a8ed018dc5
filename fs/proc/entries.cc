// procfs itself, and the entries that modules add.

#include "fs/nodefs.h"
#include "fs/procfs.h"
#include "kernel/core/events.h"
#include "linux/proc_fs.h"
#include "linux/seq_file.h"

namespace drydock {

struct proc_dir_entry {
  kernfs_node* node;
  const proc_ops* ops = nullptr;
  void* data = nullptr;
  int (*show)(seq_file*, void*) = nullptr;
  std::vector<file*> open_files;
};

namespace {

proc_dir_entry& entry_of(const inode& node) {
  return *static_cast<proc_dir_entry*>(node_of(node).data.get());
}

// The module may be gone once the entry is.
template <auto kOperation, int kIfAbsent, class... Arguments>
auto forward(file* opened, Arguments... arguments)
    -> decltype((proc_ops{}.*kOperation)(opened, arguments...)) {
  proc_dir_entry& entry = entry_of(*opened->f_inode);
  if (entry.node->is_removed() || !(entry.ops->*kOperation)) return kIfAbsent;
  const kernfs_node::Use use(*entry.node);
  return (entry.ops->*kOperation)(opened, arguments...);
}

int open_entry(inode* node, file* opened) {
  proc_dir_entry& entry = entry_of(*node);
  if (entry.node->is_removed()) return -ENOENT;
  const kernfs_node::Use use(*entry.node);
  const int error = entry.ops->proc_open ? entry.ops->proc_open(node, opened) : 0;
  if (!error) entry.open_files.push_back(opened);
  return error;
}

int release_entry(inode* node, file* opened) {
  proc_dir_entry& entry = entry_of(*node);
  const kernfs_node::Use use(*entry.node);
  return std::erase(entry.open_files, opened) && entry.ops->proc_release
             ? entry.ops->proc_release(node, opened)
             : 0;
}

const file_operations kEntryOps{.llseek = forward<&proc_ops::proc_lseek, -ESPIPE>,
                                .read = forward<&proc_ops::proc_read, -EIO>,
                                .write = forward<&proc_ops::proc_write, -EIO>,
                                .unlocked_ioctl = forward<&proc_ops::proc_ioctl, -ENOTTY>,
                                .compat_ioctl = compat_ptr_ioctl,
                                .open = open_entry,
                                .release = release_entry};

const proc_ops kSingleOps{.proc_open =
                              [](inode* node, file* opened) {
                                return single_open(opened, entry_of(*node).show, pde_data(node));
                              },
                          .proc_read = seq_read,
                          .proc_lseek = seq_lseek,
                          .proc_release = single_release};

// Leaves the last component in `name`. Null if a directory is missing.
kernfs_node* directory_for(std::string_view& name, const proc_dir_entry* parent,
                           bool create = false) {
  kernfs_node* dir = parent ? parent->node : &proc_root();
  for (size_t slash; dir && (slash = name.find('/')) != name.npos; name.remove_prefix(slash + 1)) {
    if (create) dir->add(std::string(name.substr(0, slash)), S_IFDIR | 0555);
    dir = dir->find(name.substr(0, slash));
  }
  return dir;
}

proc_dir_entry* add_entry(std::string_view name, umode_t mode, const proc_dir_entry* parent) {
  might_sleep();
  kernfs_node* dir = directory_for(name, parent);
  if (should_fail("a registration")) return nullptr;
  kernfs_node* node = dir ? dir->add(std::string(name), mode) : nullptr;
  if (WARN(!node, "the /proc entry '%s' exists already, or its directory does not",
           std::string(name).c_str()))
    return nullptr;
  const auto entry = std::make_shared<proc_dir_entry>(proc_dir_entry{node});
  node->data = entry;
  node->on_removal = [gone = entry.get()] {
    while (!gone->open_files.empty())
      release_entry(gone->open_files.back()->f_inode, gone->open_files.back());
    notify(event::Released{gone});
  };
  notify(event::Acquired{event::Acquired::kRegistration, entry.get(), "an entry in /proc"});
  return entry.get();
}

dentry* mount_proc(file_system_type* type, int flags, const char* /*source*/, void* options) {
  return mount_nodev(type, flags, options, [](super_block* sb, void*, int) {
    return fill_from_nodes(*sb, 0x9fa0, proc_root());
  });
}

}  // namespace

file_system_type proc_type{.name = "proc", .mount = mount_proc, .kill_sb = kill_anon_super};

kernfs_node& proc_root() {
  static const auto root = [] {
    auto made = std::make_shared<kernfs_node>();
    for (const char* name : {"driver", "net"}) made->add(name, S_IFDIR | 0555);
    return made;
  }();
  return *root;
}

void add_proc_file(std::string_view name, std::function<std::string()> text) {
  kernfs_node& dir = *directory_for(name, nullptr, true);
  add_text_file(dir, std::string(name), std::move(text));
}

proc_dir_entry* proc_mkdir(const char* name, proc_dir_entry* parent) {
  return add_entry(name, S_IFDIR | 0555, parent);
}

proc_dir_entry* proc_create_data(const char* name, umode_t mode, proc_dir_entry* parent,
                                 const proc_ops* ops, void* data) {
  proc_dir_entry* entry = add_entry(name, S_IFREG | (mode & 0777 ? mode & 0777 : 0444), parent);
  if (!entry) return nullptr;
  entry->ops = ops;
  entry->data = data;
  entry->node->ops = &kEntryOps;
  return entry;
}

proc_dir_entry* proc_create_single_data(const char* name, umode_t mode, proc_dir_entry* parent,
                                        int (*show)(seq_file*, void*), void* data) {
  proc_dir_entry* entry = proc_create_data(name, mode, parent, &kSingleOps, data);
  if (entry) entry->show = show;
  return entry;
}

void* pde_data(const inode* inode) { return entry_of(*inode).data; }

void proc_remove(proc_dir_entry* entry) {
  if (entry) entry->node->parent->remove(entry->node->name);
}

void remove_proc_entry(const char* name, proc_dir_entry* parent) {
  std::string_view last = name;
  kernfs_node* dir = directory_for(last, parent);
  if (!WARN(!dir || !dir->find(last), "there is no /proc entry '%s' to remove", name))
    dir->remove(last);
}

}  // namespace drydock
