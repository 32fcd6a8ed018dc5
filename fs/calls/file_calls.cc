// Calls that open files, and calls on descriptors.
#include "fs/calls/lock_calls.h"
#include "linux/mman.h"

namespace drydock {
namespace {

// ARM numbers three of open()'s flags otherwise than the host does.
constexpr unsigned kArmDirectory = 040000, kArmNoFollow = 0100000, kArmLargeFile = 0400000;
constexpr unsigned kSettableFlags = O_APPEND | O_NONBLOCK;
constexpr unsigned kSharedFlags =
    O_ACCMODE | O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC | O_CLOEXEC | kSettableFlags | O_SYNC;
constexpr size_t kLongestGather = 64 << 10;

int open_call(const NameAt& at, unsigned flags, unsigned mode) {
  if (flags & (O_PATH | (O_TMPFILE & ~O_DIRECTORY))) return -EOPNOTSUPP;
  return sys_open(at.name(),
                  static_cast<int>(flags & kSharedFlags) |
                      (flags & kArmDirectory ? O_DIRECTORY : 0) |
                      (flags & kArmNoFollow ? O_NOFOLLOW : 0),
                  mode & 07777);
}

// A file of a ramfs that nobody has mounted, which loses its name at once. There are no seals.
int memfd_create_call(const std::string& name, unsigned flags) {
  constexpr unsigned kCloseOnExec = 1;
  const std::string shown = "memfd:" + name;
  if (flags & ~kCloseOnExec || shown.size() > NAME_MAX) return -EINVAL;
  static vfsmount* const mount = mount_internally(ramfs_type);
  inode& dir = *mount->mnt_root->d_inode;
  const DentryRef entry(d_alloc_name(mount->mnt_root, shown.c_str()));
  add_ramfs_file(dir, *entry, S_IFREG | 0777, 0);
  d_drop(entry.get());
  simple_unlink(&dir, entry.get());
  return install_file(open_path({mount, entry.get()}, O_RDWR), flags ? O_CLOEXEC : 0);
}

int dup3_call(int fd, int copy, unsigned flags) {
  if (fd == copy || flags & ~O_CLOEXEC) return -EINVAL;
  checked(sys_dup2(fd, copy));
  cpu.current->files->close_on_exec[copy] = flags;
  return copy;
}

int pipe2_call(void* result, unsigned flags) {
  if (flags & ~(O_CLOEXEC | O_NONBLOCK)) return -EINVAL;
  std::array<int, 2> ends{};
  write_user(result, ends);
  checked(sys_pipe(ends[0], ends[1], static_cast<int>(flags)));
  write_user(result, ends);
  return 0;
}

int fcntl_call(const Descriptor& file, int command, unsigned argument) {
  bool& close_on_exec = cpu.current->files->close_on_exec[file.fd];
  switch (command) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC:
      if (argument >= NR_OPEN_DEFAULT) return -EINVAL;
      return install_file(get_file(file.opened.get()), command == F_DUPFD ? 0 : O_CLOEXEC,
                          static_cast<int>(argument));
    case F_GETFD: return close_on_exec;
    case F_SETFD: close_on_exec = argument & FD_CLOEXEC; return 0;
    case F_GETFL:
      return static_cast<int>((file->f_flags & kSharedFlags) |
                              (file->f_mode & FMODE_STREAM ? 0 : kArmLargeFile));
    case F_SETFL:
      file->f_flags = (file->f_flags & ~kSettableFlags) | (argument & kSettableFlags);
      return 0;
    default: return control_lock(file, command, reinterpret_cast<void*>(uintptr_t{argument}));
  }
}

long ioctl_call(int fd, unsigned command, void* argument) {
  if (command == FIOCLEX || command == FIONCLEX)
    return fcntl_call(Descriptor(fd), F_SETFD, command == FIOCLEX);
  if (command != FIONBIO) return sys_ioctl(fd, command, reinterpret_cast<unsigned long>(argument));
  const Descriptor file(fd);
  file->f_flags = (file->f_flags & ~O_NONBLOCK) | (read_user<int>(argument) ? O_NONBLOCK : 0);
  return 0;
}

long lseek_call(int fd, long offset, int whence) {
  const loff_t pos = sys_lseek(fd, offset, whence);
  return pos > INT_MAX && !user().is_64_bit() ? -EOVERFLOW : pos;
}

int llseek_call(int fd, unsigned high, unsigned low, void* result, int whence) {
  write_user<loff_t>(result,
                     checked(sys_lseek(fd, static_cast<loff_t>(u64{high} << 32 | low), whence)));
  return 0;
}

// Memory of the process's own, through which data can pass to or from any file.
class Scratch {
 public:
  Scratch()
      : start_(checked(static_cast<long>(
            vm_mmap(nullptr, 0, kLongestGather, PROT_READ | PROT_WRITE, MAP_PRIVATE, 0)))) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { vm_munmap(start_, kLongestGather); }
  char __user* data() const { return reinterpret_cast<char*>(start_); }

 private:
  unsigned long start_;
};

void copy_in_user(char* to, const char* from, size_t size) {
  std::string bytes(size, '\0');
  read_user(bytes.data(), from, size);
  write_user(to, bytes.data(), size);
}

// A pipe or a socket gets one transfer, which keeps a message whole. Other files get one a buffer.
template <bool kWrites>
long vector_call(const Descriptor& file, const void* vectors, unsigned count) {
  const std::vector<UserBuffer> buffers = read_buffers(vectors, count);
  const auto transfer = [&](char* start, size_t size) {
    return kWrites ? sys_write(file.fd, start, size) : sys_read(file.fd, start, size);
  };
  size_t total = 0;
  for (const UserBuffer& each : buffers) total += each.size;
  size_t done = 0;
  if (!(file->f_mode & FMODE_STREAM) || count < 2 || (kWrites && total > kLongestGather)) {
    for (const auto& [start, size] : buffers) {
      const ssize_t part = size ? transfer(start, size) : 0;
      if (part < 0 && !done) return part;
      done += std::max<ssize_t>(part, 0);
      if (part != static_cast<ssize_t>(size)) break;
    }
    return static_cast<long>(done);
  }
  const Scratch scratch;
  if (!kWrites) total = checked(transfer(scratch.data(), std::min(total, kLongestGather)));
  for (const auto& [start, size] : buffers) {
    const size_t part = std::min(size, total - done);
    kWrites ? copy_in_user(scratch.data() + done, start, part)
            : copy_in_user(start, scratch.data() + done, part);
    done += part;
  }
  return kWrites ? transfer(scratch.data(), total) : static_cast<long>(total);
}

long sendfile_call(int to, const Descriptor& from, loff_t* offset, size_t size) {
  if (!S_ISREG(from->f_inode->i_mode) || !from->f_op->read_iter) return -EINVAL;
  const Scratch scratch;
  const loff_t pos = offset ? read_user<loff_t>(offset) : from->f_pos;
  const long got = checked(sys_pread(from.fd, scratch.data(), std::min(size, kLongestGather), pos));
  const long sent = got ? checked(sys_write(to, scratch.data(), got)) : 0;
  if (offset) write_user<loff_t>(offset, pos + sent);
  if (!offset) from->f_pos = pos + sent;
  return sent;
}

// The listing is taken whole, so that entries which go meanwhile do not make others be skipped.
long getdents_call(const Descriptor& file, void* buffer, size_t size) {
  constexpr size_t kHeaderSize = 19;
  if (!S_ISDIR(file->f_inode->i_mode)) return -ENOTDIR;
  std::vector<DirectoryEntry>& listing = static_cast<OpenFile&>(*file.opened).listing;
  loff_t next = file->f_pos;
  if (!next || listing.empty()) {
    listing.clear();
    file->f_pos = 0;
    checked(sys_getdents(file.fd, listing));
  }
  std::string records;
  for (; next < std::ssize(listing); ++next) {
    const DirectoryEntry& entry = listing[next];
    std::string record(ALIGN(kHeaderSize + entry.name.size() + 1, 8), '\0');
    if (records.size() + record.size() > size) break;
    const struct {
      u64 ino, next;
      u16 size;
      u8 type;
    } header{entry.ino, static_cast<u64>(next + 1), static_cast<u16>(record.size()),
             static_cast<u8>(entry.type)};
    std::memcpy(record.data(), &header, kHeaderSize);
    records += record.replace(kHeaderSize, entry.name.size(), entry.name);
  }
  file->f_pos = next;
  write_user(buffer, records.data(), records.size());
  return records.empty() && next < std::ssize(listing) ? -EINVAL : std::ssize(records);
}

long mmap_call(void* address, size_t size, int prot, int flags, int fd, unsigned long offset) {
  const auto wanted = reinterpret_cast<unsigned long>(address);
  if (flags & MAP_FIXED_NOREPLACE) {
    const vm_area_struct* next = find_vma(cpu.current->mm, wanted);
    if (next && next->vm_start < wanted + size) return -EEXIST;
    flags |= MAP_FIXED;
  }
  return sys_mmap(wanted, size, prot, flags, fd, user().is_64_bit() ? offset : offset * PAGE_SIZE);
}

std::vector<SystemCall> calls() {
  return {
      {"openat", 322, 56, open_call, "@.o#"},
      {"open", 5, kNoNumber,
       +[](const Name& at, unsigned flags, unsigned mode) { return open_call(at, flags, mode); },
       ".o#"},
      {"creat", 8, kNoNumber,
       +[](const Name& at, unsigned mode) {
         return open_call(at, O_WRONLY | O_CREAT | O_TRUNC, mode);
       },
       ".#"},
      {"memfd_create", 385, 279, memfd_create_call},
      {"close", 6, 57, sys_close},
      {"dup", 41, 23, sys_dup},
      {"dup2", 63, kNoNumber, sys_dup2},
      {"dup3", 358, 24, dup3_call},
      {"pipe", 42, kNoNumber, +[](void* result) { return pipe2_call(result, 0); }},
      {"pipe2", 359, 59, pipe2_call},
      {"fcntl", 55, 25, fcntl_call},
      {"fcntl64", 221, kNoNumber, fcntl_call},
      {"ioctl", 54, 29, ioctl_call},
      {"read", 3, 63, sys_read},
      {"write", 4, 64, sys_write},
      {"pread64", 180, 67, sys_pread},
      {"pwrite64", 181, 68, sys_pwrite},
      {"readv", 145, 65, vector_call<false>},
      {"writev", 146, 66, vector_call<true>},
      {"sendfile", kNoNumber, 71, sendfile_call},
      {"sendfile64", 239, kNoNumber, sendfile_call},
      {"lseek", 19, 62, lseek_call},
      {"_llseek", 140, kNoNumber, llseek_call},
      {"getdents64", 217, 61, getdents_call},
      {"mmap", kNoNumber, 222, mmap_call, "..pm..="},
      {"mmap2", 192, kNoNumber, mmap_call, "..pm..="},
      {"ftruncate", 93, 46, +[](int fd, long size) { return sys_ftruncate(fd, size); }},
      {"ftruncate64", 194, kNoNumber, sys_ftruncate},
      // No file system here reserves space, and told so, the C library writes zeros.
      {"fallocate", 352, 47, +[](const Descriptor&) { return -EOPNOTSUPP; }},
      {"fsync", 118, 82, sys_fsync},
      {"fdatasync", 148, 83, sys_fsync},
      {"sync", 36, 81, +[] { return sys_sync(), 0; }},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
