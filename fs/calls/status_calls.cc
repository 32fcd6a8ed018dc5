// Calls that read and set what is known about a file. Every file is root's, and has one time.
#include <unistd.h>

#include "fs/calls/arguments.h"

namespace drydock {
namespace {

u64 encode_device(dev_t dev) {
  return (MINOR(dev) & 0xff) | MAJOR(dev) << 8 | (MINOR(dev) & ~0xffU) << 12;
}

// arm's struct stat64, or arm64's struct stat.
int write_status(void* to, const inode& node) {
  const FileStatus status = status_of(node);
  const bool wide = user().is_64_bit();
  UserFields fields(to);
  fields.put<u64>(encode_device(status.dev));
  wide ? fields.put<u64>(status.ino) : fields.put<u32>(0).put<u32>(status.ino);
  fields.put<u32>(status.mode)
      .put<u32>(status.nlink)
      .put<u64>(0)
      .put<u64>(encode_device(status.rdev));
  fields.put<u64>(0).put<s64>(status.size).put<u64>(PAGE_SIZE).put<u64>(status.sectors);
  for (int i = 0; i < 3; ++i) fields.put_long(status.mtime.tv_sec).put_long(status.mtime.tv_nsec);
  fields.put<u64>(wide ? 0 : status.ino);
  return 0;
}

int statx_call(const NameAt& at, unsigned flags, unsigned /*wanted*/, void* result) {
  const FileStatus status = status_of(at.find(flags).node());
  const statx_timestamp time{status.mtime.tv_sec, static_cast<u32>(status.mtime.tv_nsec)};
  struct statx all{};
  all.stx_mask = STATX_BASIC_STATS;
  all.stx_blksize = PAGE_SIZE;
  all.stx_nlink = status.nlink;
  all.stx_mode = status.mode;
  all.stx_ino = status.ino;
  all.stx_size = status.size;
  all.stx_blocks = status.sectors;
  all.stx_atime = all.stx_ctime = all.stx_mtime = time;
  all.stx_rdev_major = MAJOR(status.rdev);
  all.stx_rdev_minor = MINOR(status.rdev);
  all.stx_dev_major = MAJOR(status.dev);
  all.stx_dev_minor = MINOR(status.dev);
  write_user(result, all);
  return 0;
}

// arm's struct statfs64, or arm64's struct statfs.
int write_volume_status(void* to, const path& place) {
  kstatfs status{};
  checked(sys_statfs(place, status));
  UserFields fields(to);
  fields.put_long(status.f_type).put_long(status.f_bsize);
  fields.put<u64>(status.f_blocks).put<u64>(status.f_bfree).put<u64>(status.f_bavail);
  fields.put<u64>(0).put<u64>(0).put<u64>(0).put_long(status.f_namelen).put_long(status.f_bsize);
  constexpr unsigned kFlagsAreValid = 0x20;
  fields.put_long(kFlagsAreValid | is_read_only(place));
  return 0;
}

int access_call(const NameAt& at, unsigned mode, unsigned flags) {
  if (mode & ~(R_OK | W_OK | X_OK)) return -EINVAL;
  const Path place = at.find(flags);
  const umode_t own = place.node().i_mode;
  if (mode & W_OK && is_read_only(place) && (S_ISREG(own) || S_ISDIR(own))) return -EROFS;
  return mode & X_OK && !S_ISDIR(own) && !(own & S_IXUGO) ? -EACCES : 0;
}

int chown_call(const path& place, int owner, int group) {
  if (is_read_only(place)) return -EROFS;
  return (owner == 0 || owner == -1) && (group == 0 || group == -1) ? 0 : -EPERM;
}

int utimensat_call(const NameAt& at, const void* times, unsigned flags) {
  const Path place = at.find(flags | AT_EMPTY_PATH);
  if (is_read_only(place)) return -EROFS;
  timespec64 wanted{0, UTIME_NOW};
  if (times) {
    UserFields fields(times);
    for (int i = 0; i < 2; ++i) wanted = fields.get_timespec();
  }
  if (wanted.tv_nsec == UTIME_NOW) {
    simple_inode_init_ts(&place.node());
  } else if (wanted.tv_nsec != UTIME_OMIT) {
    if (wanted.tv_nsec < 0 || wanted.tv_nsec >= NSEC_PER_SEC) return -EINVAL;
    place.node().i_mtime = wanted;
    forget_code_of(place.node());
  }
  return 0;
}

int truncate_call(const Name& at, loff_t size) {
  const Path place = at.find();
  if (S_ISDIR(place.node().i_mode)) return -EISDIR;
  if (size < 0 || !S_ISREG(place.node().i_mode)) return -EINVAL;
  return is_read_only(place) ? -EROFS : truncate_file(*place.dentry, size);
}

std::vector<SystemCall> calls() {
  constexpr unsigned kKeepLink = AT_SYMLINK_NOFOLLOW;
  const auto fstat =
      +[](const Descriptor& file, void* to) { return write_status(to, *file->f_inode); };
  const auto fstatat = +[](const NameAt& at, void* to, unsigned flags) {
    return write_status(to, at.find(flags).node());
  };
  return {
      {"statx", 397, 291, statx_call, "@"},
      {"fstat", kNoNumber, 80, fstat},
      {"fstat64", 197, kNoNumber, fstat},
      {"newfstatat", kNoNumber, 79, fstatat, "@"},
      {"fstatat64", 327, kNoNumber, fstatat, "@"},
      {"stat64", 195, kNoNumber,
       +[](const Name& at, void* to) { return write_status(to, at.find().node()); }},
      {"lstat64", 196, kNoNumber,
       +[](const Name& at, void* to) { return write_status(to, at.find(kKeepLink).node()); }},
      {"statfs", kNoNumber, 43,
       +[](const Name& at, void* to) { return write_volume_status(to, at.find()); }},
      {"fstatfs", kNoNumber, 44,
       +[](const Descriptor& file, void* to) { return write_volume_status(to, file->f_path); }},
      {"statfs64", 266, kNoNumber,
       +[](const Name& at, size_t, void* to) { return write_volume_status(to, at.find()); }},
      {"fstatfs64", 267, kNoNumber,
       +[](const Descriptor& file, size_t, void* to) {
         return write_volume_status(to, file->f_path);
       }},
      {"access", 33, kNoNumber,
       +[](const Name& at, unsigned mode) { return access_call(at, mode, 0); }},
      {"faccessat", 334, 48,
       +[](const NameAt& at, unsigned mode) { return access_call(at, mode, 0); }, "@"},
      {"faccessat2", 439, 439, access_call, "@"},
      {"chmod", 15, kNoNumber,
       +[](const Name& at, unsigned mode) { return sys_chmod(at.find(), mode); }, ".#"},
      {"fchmod", 94, 52,
       +[](const Descriptor& file, unsigned mode) { return sys_chmod(file->f_path, mode); }, ".#"},
      {"fchmodat", 333, 53,
       +[](const NameAt& at, unsigned mode) { return sys_chmod(at.find(), mode); }, "@.#"},
      {"chown32", 212, kNoNumber,
       +[](const Name& at, int owner, int group) { return chown_call(at.find(), owner, group); }},
      {"lchown32", 198, kNoNumber,
       +[](const Name& at, int owner, int group) {
         return chown_call(at.find(kKeepLink), owner, group);
       }},
      {"fchown", 207, 55,
       +[](const Descriptor& file, int owner, int group) {
         return chown_call(file->f_path, owner, group);
       }},
      {"fchownat", 325, 54,
       +[](const NameAt& at, int owner, int group, unsigned flags) {
         return chown_call(at.find(flags), owner, group);
       },
       "@"},
      {"utimensat", 348, 88, utimensat_call, "@"},
      {"utimensat_time64", 412, kNoNumber, utimensat_call, "@"},
      {"truncate", kNoNumber, 45, truncate_call},
      {"truncate64", 193, kNoNumber, truncate_call},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
