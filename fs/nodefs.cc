#include "fs/nodefs.h"

#include <optional>

#include "fs/vfs.h"
#include "linux/poll.h"

namespace drydock {
namespace {

struct Held {
  std::shared_ptr<kernfs_node> node;
  std::string link_text;
};

// A file's contents are made afresh by each read from its start.
struct Snapshot : std::optional<std::string> {
  unsigned changes;  // The node's, when it was taken.
};

inode* make_inode(super_block& sb, kernfs_node& node);

kernfs_node& refreshed(const inode& dir) {
  kernfs_node& node = node_of(dir);
  if (node.refresh) node.refresh(node);
  return node;
}

int open_text(inode* opened_node, file* opened) {
  const kernfs_node& node = node_of(*opened_node);
  if (opened->f_mode & FMODE_READ && (!node.show || !(node.mode & S_IRUGO))) return -EACCES;
  if (opened->f_mode & FMODE_WRITE && (!node.store || !(node.mode & S_IWUGO))) return -EACCES;
  opened->private_data = new Snapshot{{}, node.changes};
  return 0;
}

ssize_t read_text(file* opened, char* buffer, size_t size, loff_t* pos) {
  kernfs_node& node = node_of(*opened->f_inode);
  Snapshot& text = *static_cast<Snapshot*>(opened->private_data);
  if (!text || !*pos) {
    if (node.is_removed()) return -ENODEV;
    const kernfs_node::Use use(node);
    std::string fresh;
    if (const int error = node.show(fresh)) return error;
    text = {std::move(fresh), node.changes};
  }
  return simple_read_from_buffer(buffer, size, pos, text->data(), text->size());
}

ssize_t write_text(file* opened, const char* buffer, size_t size, loff_t* /*pos*/) {
  kernfs_node& node = node_of(*opened->f_inode);
  std::string text(std::min(size, PAGE_SIZE), '\0');
  if (copy_from_user(text.data(), buffer, text.size())) return -EFAULT;
  if (node.is_removed()) return -ENODEV;
  const kernfs_node::Use use(node);
  return size ? node.store(text) : 0;
}

__poll_t poll_text(file* opened, poll_table* table) {
  poll_wait(opened, &node_changed, table);
  const bool changed =
      static_cast<Snapshot*>(opened->private_data)->changes != node_of(*opened->f_inode).changes;
  return EPOLLIN | EPOLLRDNORM | EPOLLOUT | EPOLLWRNORM | (changed ? EPOLLPRI | EPOLLERR : 0);
}

template <class Byte>
ssize_t move_bytes(file* opened, Byte* buffer, size_t size, loff_t* pos) {
  constexpr bool kWrites = std::is_const_v<Byte>;
  kernfs_node& node = node_of(*opened->f_inode);
  if (node.is_removed()) return -ENODEV;
  const size_t room = node.size ? node.size - std::min<size_t>(*pos, node.size) : size;
  if (!size || !room) return kWrites && size ? -EFBIG : 0;
  std::string bytes(std::min({size, room, PAGE_SIZE}), '\0');
  if (kWrites && copy_from_user(bytes.data(), buffer, bytes.size())) return -EFAULT;
  const kernfs_node::Use use(node);
  const ssize_t moved = std::min(node.transfer(bytes, *pos, kWrites), std::ssize(bytes));
  if (moved <= 0) return moved;
  if (!kWrites && copy_to_user(const_cast<char*>(buffer), bytes.data(), moved)) return -EFAULT;
  *pos += moved;
  return moved;
}

int release_text(inode* /*node*/, file* opened) {
  delete static_cast<Snapshot*>(opened->private_data);
  return 0;
}

unsigned long number_of(const kernfs_node& node) {
  return (node.parent ? number_of(*node.parent) * 31 + std::hash<std::string>()(node.name) : 1) &
         U32_MAX;
}

int list_nodes(file* opened, dir_context* context) {
  if (!dir_emit_dots(opened, context)) return 0;
  loff_t position = 2;
  for (const auto& [name, child] : refreshed(*opened->f_inode).children) {
    if (position++ < context->pos) continue;
    if (!dir_emit(context, name.data(), static_cast<int>(name.size()), number_of(*child),
                  IFTODT(child->mode)))
      break;
    ++context->pos;
  }
  return 0;
}

dentry* look_up(inode* dir, dentry* entry, unsigned /*flags*/) {
  kernfs_node* child = refreshed(*dir).find(name_of(*entry));
  d_add(entry, child ? make_inode(*dir->i_sb, *child) : nullptr);
  return nullptr;
}

const char* get_link(dentry* /*entry*/, inode* link, delayed_call* /*done*/) {
  Held& held = *static_cast<Held*>(link->i_private);
  const int error = held.node->is_removed() ? -ENOENT : held.node->show(held.link_text);
  return error ? static_cast<char*>(ERR_PTR(error)) : held.link_text.c_str();
}

int revalidate(dentry* entry, unsigned /*flags*/) {
  return entry->d_inode &&
         refreshed(*entry->d_parent->d_inode).find(name_of(*entry)) == &node_of(*entry->d_inode);
}

const file_operations kTextOps{.llseek = default_llseek,
                               .read = read_text,
                               .write = write_text,
                               .poll = poll_text,
                               .open = open_text,
                               .release = release_text};
const file_operations kBytesOps{
    .llseek = default_llseek, .read = move_bytes<char>, .write = move_bytes<const char>};
const file_operations kListOps{.llseek = default_llseek, .iterate_shared = list_nodes};
const inode_operations kDirectoryOps{.lookup = look_up};
const inode_operations kLinkOps{.get_link = get_link};
const inode_operations kFileOps{.setattr = [](mnt_idmap*, dentry*, iattr*) { return 0; }};
const dentry_operations kDentryOps{revalidate, [](const dentry*) { return 1; }};
const super_operations kSuperOps{
    .evict_inode = [](inode* node) { delete static_cast<Held*>(node->i_private); },
    .statfs = simple_statfs};

inode* make_inode(super_block& sb, kernfs_node& node) {
  inode* made = new_inode(&sb);
  made->i_mode = node.mode;
  made->i_ino = number_of(node);
  made->i_private = new Held{node.shared_from_this()};
  made->i_op = S_ISDIR(node.mode) ? &kDirectoryOps : S_ISLNK(node.mode) ? &kLinkOps : &kFileOps;
  made->i_fop = S_ISDIR(node.mode) ? &kListOps
                : node.ops         ? node.ops
                : node.transfer    ? &kBytesOps
                                   : &kTextOps;
  if (S_ISREG(node.mode) && sb.s_type == &sysfs_type)
    made->i_size = node.transfer ? node.size : PAGE_SIZE;
  return made;
}

dentry* mount_sysfs(file_system_type* type, int flags, const char* /*source*/, void* options) {
  return mount_single(type, flags, options, [](super_block* sb, void*, int) {
    return fill_from_nodes(*sb, 0x62656572, sysfs_root());
  });
}

}  // namespace

kernfs_node& node_of(const inode& node) { return *static_cast<Held*>(node.i_private)->node; }

int fill_from_nodes(super_block& sb, unsigned long magic, kernfs_node& root) {
  sb.s_magic = magic;
  sb.s_op = &kSuperOps;
  sb.s_d_op = &kDentryOps;
  sb.s_root = d_make_root(make_inode(sb, root));
  return 0;
}

file_system_type sysfs_type{.name = "sysfs", .mount = mount_sysfs, .kill_sb = kill_anon_super};

}  // namespace drydock
