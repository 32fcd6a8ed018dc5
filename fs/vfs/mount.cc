// The tree of mounts.
#include <algorithm>

#include "fs/syscalls.h"
#include "kernel/core/entries.h"

namespace drydock {
namespace {

struct Mount : vfsmount {
  std::string source;
};

LIST_HEAD(all_mounts);

// Takes over the caller's references to `root` and its superblock.
vfsmount* new_mount(dentry* root, const std::string& source, bool read_only) {
  auto* mount = new Mount{
      {.mnt_root = root, .mnt_sb = root->d_sb, .mnt_flags = read_only ? MNT_READONLY : 0}, source};
  mount->mnt_parent = mount;
  mount->mnt_devname = mount->source.c_str();
  return mount;
}

void attach(vfsmount& mount, const path& place) {
  path_get(&place);
  mount.mnt_parent = place.mnt;
  mount.mnt_mountpoint = place.dentry;
  ++place.dentry->d_mounts;
  list_add_tail(&mount.mnt_list, &all_mounts);
}

file_system_type* find_type(std::string_view name) {
  const auto found = std::ranges::find(file_system_types(), name, &file_system_type::name);
  return found == file_system_types().end() ? nullptr : *found;
}

int bind(const MountRequest& request, const Path& target) {
  Path source;
  if (const int error = walk_path(request.source, Links::kFollow, source)) return error;
  if (S_ISDIR(source.node().i_mode) != S_ISDIR(target.node().i_mode)) return -ENOTDIR;
  ++source.mnt->mnt_sb->s_active;
  attach(*new_mount(dget(source.dentry), source.mnt->mnt_devname,
                    source.mnt->mnt_flags & MNT_READONLY),
         target);
  return 0;
}

int remount(const MountRequest& request, const Path& target) {
  vfsmount& mount = *target.mnt;
  if (target.dentry != mount.mnt_root) return -EINVAL;
  if (request.read_only && has_writers(mount, !request.bind)) return -EBUSY;
  if (!request.bind) {
    if (const int error = sync_filesystem(mount.mnt_sb)) return error;
    if (const int error =
            reconfigure(*mount.mnt_sb, request.read_only ? SB_RDONLY : 0, request.options))
      return error;
    mount.mnt_sb->s_flags =
        (mount.mnt_sb->s_flags & ~SB_RDONLY) | (request.read_only ? SB_RDONLY : 0);
  }
  mount.mnt_flags = request.read_only ? MNT_READONLY : 0;
  return 0;
}

int walk_to_top(std::string_view name, Path& found) {
  if (const int error = walk_path(name, Links::kFollow, found)) return error;
  while (vfsmount* above = mount_on(found)) found = Path(above, above->mnt_root);
  return 0;
}

}  // namespace

const list_head& mounts() { return all_mounts; }
vfsmount* root_mount() { return list_first_entry(&all_mounts, vfsmount, mnt_list); }

void path_get(const path* path) {
  if (path->mnt) ++path->mnt->mnt_count;
  dget(path->dentry);
}

void path_put(const path* path) {
  dput(path->dentry);
  if (path->mnt) --path->mnt->mnt_count;
}

vfsmount* mount_on(const path& place) {
  if (!place.dentry->d_mounts) return nullptr;
  for (vfsmount& mount : entries<&vfsmount::mnt_list>(all_mounts)) {
    if (mount.mnt_parent == place.mnt && mount.mnt_mountpoint == place.dentry) return &mount;
  }
  return nullptr;
}

vfsmount* mount_internally(file_system_type& type) {
  return new_mount(mount_type(type, 0, type.name, ""), type.name, false);
}

void mount_root(file_system_type& type) {
  list_add(&mount_internally(type)->mnt_list, &all_mounts);
}

int sys_mount(const MountRequest& request) {
  Path target;
  if (const int error = walk_to_top(request.target, target)) return error;
  if (request.remount) return remount(request, target);
  if (request.bind) return bind(request, target);
  file_system_type* type = find_type(request.type);
  if (!type) return -ENODEV;
  if (!S_ISDIR(target.node().i_mode)) return -ENOTDIR;
  dentry* root =
      mount_type(*type, request.read_only ? SB_RDONLY : 0, request.source, request.options);
  if (IS_ERR(root)) return PTR_ERR_OR_ZERO(root);
  if (super_block& sb = *root->d_sb;
      &sb == target.mnt->mnt_sb && target.dentry == target.mnt->mnt_root) {
    dput(root);
    deactivate_super(sb);
    return -EBUSY;
  }
  attach(*new_mount(root, request.source, request.read_only), target);
  return 0;
}

int sys_umount(std::string_view target) {
  Path place;
  if (const int error = walk_to_top(target, place)) return error;
  vfsmount* mount = place.mnt;
  if (place.dentry != mount->mnt_root) return -EINVAL;
  place = {};
  if (mount->mnt_count || mount == root_mount()) return -EBUSY;
  list_del(&mount->mnt_list);
  --mount->mnt_mountpoint->d_mounts;
  const path covered{mount->mnt_parent, mount->mnt_mountpoint};
  path_put(&covered);
  dput(mount->mnt_root);
  deactivate_super(*mount->mnt_sb);
  delete static_cast<Mount*>(mount);
  return 0;
}

}  // namespace drydock
