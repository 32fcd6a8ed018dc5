// The dentry cache. A name that exists stays cached until its file system is unmounted, unless
// that file system says otherwise; one that does not exist goes with its last reference.
#include <boost/container_hash/hash.hpp>
#include <unordered_map>

#include "fs/vfs.h"
#include "kernel/core/entries.h"

namespace drydock {
namespace {

struct NamedDentry : dentry {
  std::string name;
};

using Key = std::pair<const dentry*, std::string_view>;
std::unordered_map<Key, dentry*, boost::hash<Key>> cache;

void set_name(dentry& entry, std::string_view name) {
  const std::string& kept = static_cast<NamedDentry&>(entry).name = name;
  entry.d_name = {static_cast<u32>(kept.size()),
                  reinterpret_cast<const unsigned char*>(kept.c_str())};
}

dentry* allocate(super_block* sb, dentry* parent, std::string_view name) {
  dentry* entry = new NamedDentry{};
  entry->d_sb = sb;
  entry->d_count = 1;
  entry->d_parent = parent ? dget(parent) : entry;
  set_name(*entry, name);
  INIT_LIST_HEAD(&entry->d_children);
  INIT_LIST_HEAD(&entry->d_sib);
  if (parent) list_add_tail(&entry->d_sib, &parent->d_children);
  return entry;
}

void hash(dentry& entry) {
  if (!std::exchange(entry.d_hashed, true)) cache[{entry.d_parent, name_of(entry)}] = &entry;
}

bool stays_cached(const dentry& entry) {
  const dentry_operations* ops = entry.d_sb->s_d_op;
  return entry.d_hashed && entry.d_inode && !(ops && ops->d_delete && ops->d_delete(&entry));
}

}  // namespace

dentry* dget(dentry* dentry) {
  if (dentry) ++dentry->d_count;
  return dentry;
}

void dput(dentry* entry) {
  while (entry && !--entry->d_count && !stays_cached(*entry)) {
    dentry* parent = IS_ROOT(entry) ? nullptr : entry->d_parent;
    d_drop(entry);
    list_del(&entry->d_sib);
    iput(entry->d_inode);
    delete static_cast<NamedDentry*>(entry);
    entry = parent;
  }
}

void d_drop(dentry* dentry) {
  if (std::exchange(dentry->d_hashed, false)) cache.erase({dentry->d_parent, name_of(*dentry)});
}

dentry* d_alloc_name(dentry* parent, const char* name) {
  return allocate(parent->d_sb, parent, name);
}

void d_instantiate(dentry* dentry, inode* inode) { dentry->d_inode = inode; }

void d_add(dentry* dentry, inode* inode) {
  d_instantiate(dentry, inode);
  hash(*dentry);
}

dentry* d_make_root(inode* inode) {
  if (!inode) return nullptr;
  dentry* root = allocate(inode->i_sb, nullptr, "/");
  d_instantiate(root, inode);
  return root;
}

int lookup_child(dentry& dir, std::string_view name, DentryRef& child) {
  if (name.size() > NAME_MAX) return -ENAMETOOLONG;
  if (const auto found = cache.find({&dir, name}); found != cache.end()) {
    child.reset(dget(found->second));
    const dentry_operations* ops = dir.d_sb->s_d_op;
    if (!ops || !ops->d_revalidate || ops->d_revalidate(child.get(), 0) > 0) return 0;
    d_drop(child.get());
  }
  if (!dir.d_inode->i_nlink) return -ENOENT;
  if (!dir.d_inode->i_op->lookup) return -ENOTDIR;
  child.reset(allocate(dir.d_sb, &dir, name));
  dentry* other = dir.d_inode->i_op->lookup(dir.d_inode, child.get(), 0);
  if (IS_ERR(other)) return PTR_ERR_OR_ZERO(other);
  if (other) child.reset(other);
  return 0;
}

void move_dentry(dentry& from, dentry& to) {
  d_drop(&from);
  d_drop(&to);
  set_name(from, name_of(to));
  list_move_tail(&from.d_sib, &to.d_parent->d_children);
  dput(std::exchange(from.d_parent, dget(to.d_parent)));
  hash(from);
}

bool is_within(const dentry* entry, const dentry* ancestor) {
  while (entry != ancestor && !IS_ROOT(entry)) entry = entry->d_parent;
  return entry == ancestor;
}

void shrink_dentries(dentry& top) {
  std::vector<dentry*> below{dget(&top)};
  for (size_t i = 0; i < below.size(); ++i) {
    for (dentry& child : entries<&dentry::d_sib>(below[i]->d_children))
      below.push_back(dget(&child));
  }
  for (; !below.empty(); below.pop_back()) {
    if (below.size() > 1 && below.back()->d_count == 1) d_drop(below.back());
    dput(below.back());
  }
}

}  // namespace drydock
