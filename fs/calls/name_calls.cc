// Calls on names, the working directory and mounts.
#include "fs/calls/arguments.h"

namespace drydock {
namespace {

int mknod_call(const NameAt& at, unsigned mode, unsigned dev) {
  if (mode & S_IFMT && !S_ISREG(mode))
    return sys_mknod(at.name(), mode,
                     MKDEV(dev >> 8 & 0xfff, (dev & 0xff) | (dev >> 12 & 0xfff00)));
  return sys_close(static_cast<int>(checked(sys_open(at.name(), O_CREAT | O_EXCL, mode))));
}

int unlinkat_call(const NameAt& at, unsigned flags) {
  if (flags & ~AT_REMOVEDIR) return -EINVAL;
  return flags ? sys_rmdir(at.name()) : sys_unlink(at.name());
}

int linkat_call(const NameAt& from, const NameAt& to, unsigned flags) {
  if (flags & ~AT_SYMLINK_FOLLOW) return -EINVAL;
  return sys_link(from.name(), to.name(), flags ? Links::kFollow : Links::kKeepLast);
}

int renameat2_call(const NameAt& from, const NameAt& to, unsigned flags) {
  if (flags & ~RENAME_NOREPLACE) return -EINVAL;
  if (Path existing; flags && !walk_path(to.name(), Links::kKeepLast, existing)) return -EEXIST;
  return sys_rename(from.name(), to.name());
}

long readlink_call(const NameAt& at, char* buffer, int size) {
  if (size <= 0) return -EINVAL;
  std::string target;
  checked(sys_readlink(at.name(), target));
  target.resize(std::min<size_t>(target.size(), size));
  write_user(buffer, target.data(), target.size());
  return std::ssize(target);
}

long getcwd_call(char* buffer, size_t size) {
  const std::string name = sys_getcwd() + '\0';
  if (name.size() > size) return -ERANGE;
  write_user(buffer, name.data(), name.size());
  return std::ssize(name);
}

// A name that may be a null pointer.
struct Text : std::string {
  explicit Text(CallArguments& arguments) : std::string(arguments.take_name(true)) {}
};

int mount_call(const Text& source, const std::string& target, const Text& type, unsigned flags,
               const Text& options) {
  enum : unsigned { kReadOnly = 0x1, kRemount = 0x20, kBind = 0x1000, kMoveOrShare = 0x1e'2000 };
  constexpr unsigned kOldMagic = 0xc0ed;
  if (flags >> 16 == kOldMagic) flags &= 0xffff;
  if (flags & kMoveOrShare) return -EINVAL;
  return sys_mount({source, target, type, options, (flags & kReadOnly) != 0, (flags & kBind) != 0,
                    (flags & kRemount) != 0});
}

std::vector<SystemCall> calls() {
  return {
      {"mkdir", 39, kNoNumber,
       +[](const Name& at, unsigned mode) { return sys_mkdir(at.name(), mode); }, ".#"},
      {"mkdirat", 323, 34,
       +[](const NameAt& at, unsigned mode) { return sys_mkdir(at.name(), mode); }, "@.#"},
      {"mknod", 14, kNoNumber,
       +[](const Name& at, unsigned mode, unsigned dev) { return mknod_call(at, mode, dev); },
       ".#"},
      {"mknodat", 324, 33, mknod_call, "@.#"},
      {"rmdir", 40, kNoNumber, +[](const Name& at) { return sys_rmdir(at.name()); }},
      {"unlink", 10, kNoNumber, +[](const Name& at) { return sys_unlink(at.name()); }},
      {"unlinkat", 328, 35, unlinkat_call, "@"},
      {"symlink", 83, kNoNumber,
       +[](const std::string& target, const Name& at) { return sys_symlink(target, at.name()); }},
      {"symlinkat", 331, 36,
       +[](const std::string& target, const NameAt& at) { return sys_symlink(target, at.name()); },
       ".@"},
      {"link", 9, kNoNumber,
       +[](const Name& from, const Name& to) { return sys_link(from.name(), to.name()); }},
      {"linkat", 330, 37, linkat_call, "@.@"},
      {"rename", 38, kNoNumber,
       +[](const Name& from, const Name& to) { return renameat2_call(from, to, 0); }},
      {"renameat", 329, 38,
       +[](const NameAt& from, const NameAt& to) { return renameat2_call(from, to, 0); }, "@.@"},
      {"renameat2", 382, 276, renameat2_call, "@.@"},
      {"readlink", 85, kNoNumber,
       +[](const Name& at, char* buffer, int size) { return readlink_call(at, buffer, size); }},
      {"readlinkat", 332, 78, readlink_call, "@"},
      {"chdir", 12, 49, +[](const Name& at) { return sys_chdir(at.name()); }},
      {"fchdir", 133, 50, +[](const Descriptor& dir) { return sys_chdir({".", &dir->f_path}); }},
      {"chroot", 61, 51, +[](const Name& at) { return sys_chroot(at.name()); }},
      {"getcwd", 183, 17, getcwd_call},
      {"umask", 60, 166,
       +[](int mask) { return std::exchange(cpu.current->fs->umask, mask & 0777); }, "#"},
      {"mount", 21, 40, mount_call},
      {"umount2", 52, 39, +[](const std::string& target) { return sys_umount(target); }},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
