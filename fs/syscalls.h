// The system calls on files, for the running process. Each gives a negative errno on failure.
// Data passes through user memory, as drivers expect; names and results are the kernel's own
// copies.
#pragma once

#include <optional>
#include <span>

#include "fs/vfs.h"
#include "kernel/core/costs.h"

namespace drydock {

struct FileStatus {
  umode_t mode;
  dev_t dev, rdev;
  unsigned long ino;
  unsigned nlink;
  loff_t size;
  timespec64 mtime;
  u64 sectors;
};

struct PollRequest {
  int fd;
  __poll_t events;
  __poll_t ready = 0;
};

int sys_open(FileName name, int flags, umode_t mode = 0666);
int sys_close(int fd);
int sys_dup(int fd);
int sys_dup2(int fd, int copy);
// `flags` may have O_NONBLOCK and O_CLOEXEC.
int sys_pipe(int& read_end, int& write_end, int flags = 0);

ssize_t sys_read(int fd, char __user* buffer, size_t size);
ssize_t sys_write(int fd, const char __user* buffer, size_t size);
// From the kernel's own memory, which only a file with write_iter() takes.
ssize_t sys_write_text(int fd, std::string_view text);
// These leave the file's position alone.
ssize_t sys_pread(int fd, char __user* buffer, size_t size, loff_t pos);
ssize_t sys_pwrite(int fd, const char __user* buffer, size_t size, loff_t pos);
loff_t sys_lseek(int fd, loff_t offset, int whence);
long sys_ioctl(int fd, unsigned command, unsigned long argument);
// Gives the number of files that are ready.
int sys_poll(std::span<PollRequest> requests, std::optional<Time> timeout);
long sys_mmap(unsigned long address, size_t size, int prot, int flags, int fd,
              unsigned long offset);
int sys_fsync(int fd);
int sys_ftruncate(int fd, loff_t size);
// Appends all the entries that remain.
int sys_getdents(int fd, std::vector<DirectoryEntry>& found);

FileStatus status_of(const inode& node);
int sys_chmod(const path& place, umode_t mode);
int sys_stat(FileName name, FileStatus& status, Links links = Links::kFollow);
int sys_statfs(const path& place, kstatfs& status);
int sys_readlink(FileName name, std::string& target);
int sys_chdir(FileName name);
int sys_chroot(FileName name);
std::string sys_getcwd();

int sys_mkdir(FileName name, umode_t mode = 0777);
int sys_mknod(FileName name, umode_t mode, dev_t dev);
int sys_symlink(std::string_view target, FileName name);
int sys_link(FileName existing, FileName name, Links links = Links::kKeepLast);
int sys_unlink(FileName name);
int sys_rmdir(FileName name);
int sys_rename(FileName from, FileName to);

struct MountRequest {
  std::string source, target, type, options;
  bool read_only = false;
  bool bind = false;
  bool remount = false;
};
int sys_mount(const MountRequest& request);
int sys_umount(std::string_view target);
// Gives the first error that storing anything met.
int sys_sync();

}  // namespace drydock
