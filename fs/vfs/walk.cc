// From a name to a place: through directories, across mounts, up `..` and along symbolic links.
#include "fs/procfs.h"
#include "fs/vfs.h"
#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

constexpr int kMostLinks = 40;

// From the root of a mount to the directory that it covers, however many are stacked there. False
// if there is no way further up, for the running process.
bool leave_mounts(path& place) {
  const path& root = current_fs().root;
  while (place.mnt != root.mnt || place.dentry != root.dentry) {
    if (place.dentry != place.mnt->mnt_root || place.mnt == place.mnt->mnt_parent)
      return !IS_ROOT(place.dentry);
    place = {place.mnt->mnt_parent, place.mnt->mnt_mountpoint};
  }
  return false;
}

class Walk {
 public:
  explicit Walk(const FileName& name) : at(name.start ? *name.start : current_fs().pwd) {}

  Path at;

  int to_parent(std::string_view name, std::string& last) {
    if (name.empty()) return -ENOENT;
    if (name.size() >= PATH_MAX) return -ENAMETOOLONG;
    if (name.starts_with('/')) at = Path(current_fs().root);
    last.clear();
    for (size_t start = 0; (start = name.find_first_not_of('/', start)) != name.npos;
         start += last.size()) {
      if (const int error = last.empty() ? 0 : step(last, Links::kFollow)) return error;
      last = name.substr(start, name.find('/', start) - start);
    }
    return S_ISDIR(at.node().i_mode) ? 0 : -ENOTDIR;
  }

  int to_end(std::string_view name, Links links) {
    std::string last;
    const bool wants_directory = name.ends_with('/');
    if (const int error = to_parent(name, last)) return error;
    if (const int error = step(last, wants_directory ? Links::kFollow : links)) return error;
    return wants_directory && !S_ISDIR(at.node().i_mode) ? -ENOTDIR : 0;
  }

  int to_target(std::string name, std::string& last) {
    for (;;) {
      if (const int error = to_parent(name, last)) return error;
      const Path dir = at;
      const int missing = step(last, Links::kKeepLast);
      const Path found = at;
      at = dir;
      if (missing || !S_ISLNK(found.node().i_mode) || file_behind_link(found.node())) return 0;
      if (const int error = read_link(*found.dentry, name)) return error;
    }
  }

 private:
  int step(std::string_view name, Links links) {
    if (!S_ISDIR(at.node().i_mode)) return -ENOTDIR;
    if (name.empty() || name == ".") return 0;
    if (name == "..") {
      path above = at;
      if (leave_mounts(above)) at = Path(above.mnt, above.dentry->d_parent);
    } else {
      DentryRef child;
      {
        const MutexLock lock(at.dentry->d_sb->s_names_lock);
        if (const int error = lookup_child(*at.dentry, name, child)) return error;
      }
      if (!child->d_inode) return -ENOENT;
      if (links == Links::kFollow && S_ISLNK(child->d_inode->i_mode)) return follow(*child);
      at = Path(at.mnt, child.get());
    }
    while (vfsmount* mount = mount_on(at)) at = Path(mount, mount->mnt_root);
    return 0;
  }

  int follow(dentry& link) {
    if (const file* opened = file_behind_link(*link.d_inode)) {
      at = Path(opened->f_path);
      return 0;
    }
    std::string target;
    const int error = read_link(link, target);
    return error ? error : to_end(target, Links::kFollow);
  }

  int read_link(dentry& link, std::string& target) {
    return ++links_followed_ > kMostLinks ? -ELOOP : link_target(link, target);
  }

  int links_followed_ = 0;
};

}  // namespace

int link_target(dentry& link, std::string& target) {
  inode& node = *link.d_inode;
  const char* text = node.i_op->get_link ? node.i_op->get_link(&link, &node, nullptr)
                                         : static_cast<char*>(ERR_PTR(-EINVAL));
  if (!IS_ERR(text)) target = text;
  return PTR_ERR_OR_ZERO(text);
}

int walk_path(FileName name, Links links, Path& found) {
  Walk walk(name);
  const int error = walk.to_end(name, links);
  if (!error) found = walk.at;
  return error;
}

int walk_to_parent(FileName name, Path& dir, std::string& last) {
  Walk walk(name);
  const int error = walk.to_parent(name, last);
  dir = walk.at;
  return error;
}

int walk_to_target(FileName name, Path& dir, std::string& last) {
  Walk walk(name);
  const int error = walk.to_target(std::string(name), last);
  dir = walk.at;
  return error;
}

std::string path_text(const path& place) {
  std::string text;
  for (path at = place; leave_mounts(at); at.dentry = at.dentry->d_parent)
    text.insert(0, "/" + std::string(name_of(*at.dentry)));
  return text.empty() ? "/" : text;
}

}  // namespace drydock
