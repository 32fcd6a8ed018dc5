// The system calls on an open file.
#include <list>

#include "fs/syscalls.h"
#include "kernel/process/process.h"
#include "kernel/sched/scheduler.h"
#include "kernel/time/time.h"
#include "kernel/vm/vm.h"
#include "linux/compat.h"
#include "linux/module.h"
#include "linux/poll.h"

namespace drydock {
namespace {

ssize_t through_iter(ssize_t (*operation)(kiocb*, iov_iter*), file& opened, iov_iter buffer,
                     loff_t* pos) {
  if (!operation) return -EINVAL;
  kiocb request{&opened, pos ? *pos : 0};
  const ssize_t done = operation(&request, &buffer);
  if (pos && done > 0) *pos = request.ki_pos;
  return done;
}

// Calls transfer(file, position). The position moves only if that succeeds.
template <class Transfer>
ssize_t read_or_write(int fd, fmode_t needed, const char* buffer, size_t size,
                      std::optional<loff_t> at, Transfer transfer) {
  might_sleep();
  const FileRef opened(fget(fd));
  if (!opened || !(opened->f_mode & needed)) return -EBADF;
  if (!access_ok(buffer, size)) return -EFAULT;
  if (S_ISDIR(opened->f_inode->i_mode)) return -EISDIR;
  if (at && !(opened->f_mode & FMODE_PREAD)) return -ESPIPE;
  if (at && *at < 0) return -EINVAL;
  // Tasks that share a position must not both write at it, which would lose the first one's bytes.
  const bool is_shared = opened->f_count > 2 || cpu.current->files->count > 1;
  std::optional<MutexLock> lock;
  if (is_shared && !at && S_ISREG(opened->f_inode->i_mode) && !(opened->f_mode & FMODE_STREAM))
    lock.emplace(static_cast<OpenFile&>(*opened).position_lock);
  loff_t pos = at.value_or(opened->f_pos);
  const ssize_t done = transfer(*opened, opened->f_mode & FMODE_STREAM ? nullptr : &pos);
  if (done >= 0 && !at) opened->f_pos = pos;
  return done;
}

// The queues on which one poll() waits.
class PollWaits : public poll_table {
 public:
  PollWaits() : poll_table{add} {}
  PollWaits(const PollWaits&) = delete;
  PollWaits& operator=(const PollWaits&) = delete;
  ~PollWaits() {
    for (Wait& wait : waits_) remove_wait_queue(wait.queue, &wait);
  }

  bool woken = false;

 private:
  struct Wait : wait_queue_entry {
    PollWaits* owner;
    wait_queue_head_t* queue;
    FileRef held;
  };

  static void add(file* polled, wait_queue_head_t* queue, poll_table* table) {
    auto* self = static_cast<PollWaits*>(table);
    add_wait_queue(queue, &self->waits_.emplace_back(Wait{
                              {0, cpu.current, wake}, self, queue, FileRef(get_file(polled))}));
  }

  static int wake(wait_queue_entry* wait, unsigned mode, int flags, void* key) {
    static_cast<Wait*>(wait)->owner->woken = true;
    return default_wake_function(wait, mode, flags, key);
  }

  std::list<Wait> waits_;
};

__poll_t readiness(const PollRequest& request, poll_table& table) {
  if (request.fd < 0) return 0;
  const FileRef opened(fget(request.fd));
  if (!opened) return EPOLLNVAL;
  return poll_file(*opened, &table) & (request.events | EPOLLERR | EPOLLHUP);
}

ssize_t read_at(int fd, char* buffer, size_t size, std::optional<loff_t> at) {
  return read_or_write(fd, FMODE_READ, buffer, size, at, [=](file& opened, loff_t* pos) {
    const file_operations& ops = *opened.f_op;
    return ops.read ? ops.read(&opened, buffer, size, pos)
                    : through_iter(ops.read_iter, opened, {true, buffer, size}, pos);
  });
}

// How much of a write the process's limit on the size of files lets through, or -EFBIG.
ssize_t allowed_part(const file& opened, const loff_t* pos, size_t size) {
  if (!size || !pos || !S_ISREG(opened.f_inode->i_mode)) return static_cast<ssize_t>(size);
  const u64 start = opened.f_flags & O_APPEND ? opened.f_inode->i_size : *pos;
  if (const int error = check_file_size(start + 1)) return error;
  return static_cast<ssize_t>(std::min<u64>(size, limit_of(RLIMIT_FSIZE) - start));
}

ssize_t write_at(int fd, const char* buffer, size_t size, std::optional<loff_t> at) {
  return read_or_write(fd, FMODE_WRITE, buffer, size, at, [=](file& opened, loff_t* pos) {
    const file_operations& ops = *opened.f_op;
    if (ops.write) return ops.write(&opened, buffer, size, pos);
    const ssize_t part = allowed_part(opened, pos, size);
    return part < 0
               ? part
               : through_iter(ops.write_iter, opened,
                              {true, const_cast<char*>(buffer), static_cast<size_t>(part)}, pos);
  });
}

// As on an arm64 kernel. On a 32-bit one the call would have worked, so the author is told why.
auto ioctl_for_caller(const file& opened) {
  const file_operations& ops = *opened.f_op;
  if (!in_compat_syscall()) return ops.unlocked_ioctl;
  if (ops.owner && ops.unlocked_ioctl && !ops.compat_ioctl) {
    pr_warn_once("%s has no compat_ioctl, so the 32-bit program %s gets ENOTTY\n", ops.owner->name,
                 cpu.current->comm);
  }
  return ops.compat_ioctl;
}

}  // namespace

ssize_t sys_read(int fd, char* buffer, size_t size) { return read_at(fd, buffer, size, {}); }
ssize_t sys_pread(int fd, char* buffer, size_t size, loff_t pos) {
  return read_at(fd, buffer, size, pos);
}
ssize_t sys_write(int fd, const char* buffer, size_t size) {
  return write_at(fd, buffer, size, {});
}
ssize_t sys_write_text(int fd, std::string_view text) {
  return read_or_write(fd, FMODE_WRITE, nullptr, 0, {}, [text](file& opened, loff_t* pos) {
    return kernel_write(&opened, text.data(), text.size(), pos);
  });
}
ssize_t sys_pwrite(int fd, const char* buffer, size_t size, loff_t pos) {
  return write_at(fd, buffer, size, pos);
}

__poll_t poll_file(file& polled, poll_table* table) {
  return polled.f_op->poll ? polled.f_op->poll(&polled, table)
                           : EPOLLIN | EPOLLOUT | EPOLLRDNORM | EPOLLWRNORM;
}

long compat_ptr_ioctl(file* file, unsigned command, unsigned long argument) {
  auto* control = file->f_op->unlocked_ioctl;
  return control ? control(file, command, argument) : -ENOIOCTLCMD;
}

ssize_t kernel_read(file* file, void* buffer, size_t size, loff_t* pos) {
  might_sleep();
  if (!(file->f_mode & FMODE_READ)) return -EBADF;
  return through_iter(file->f_op->read_iter, *file, {false, static_cast<char*>(buffer), size}, pos);
}

ssize_t kernel_write(file* file, const void* buffer, size_t size, loff_t* pos) {
  might_sleep();
  if (!(file->f_mode & FMODE_WRITE)) return -EBADF;
  return through_iter(file->f_op->write_iter, *file,
                      {false, static_cast<char*>(const_cast<void*>(buffer)), size}, pos);
}

loff_t sys_lseek(int fd, loff_t offset, int whence) {
  const FileRef opened(fget(fd));
  if (!opened) return -EBADF;
  if (!(opened->f_mode & FMODE_LSEEK) || !opened->f_op->llseek) return -ESPIPE;
  return opened->f_op->llseek(opened.get(), offset, whence);
}

long sys_ioctl(int fd, unsigned command, unsigned long argument) {
  const FileRef opened(fget(fd));
  if (!opened) return -EBADF;
  auto* control = ioctl_for_caller(*opened);
  const long result = control ? control(opened.get(), command, argument) : -ENOIOCTLCMD;
  return result == -ENOIOCTLCMD ? -ENOTTY : result;
}

int sys_poll(std::span<PollRequest> requests, std::optional<Time> timeout) {
  might_sleep();
  const Time deadline = now() + timeout.value_or(Time{});
  for (PollWaits waits;; waits._qproc = nullptr) {
    waits.woken = false;
    int ready = 0;
    for (PollRequest& request : requests) ready += (request.ready = readiness(request, waits)) != 0;
    if (ready || (timeout && now() >= deadline)) return ready;
    if (signal_pending(cpu.current)) return -EINTR;
    if (waits.woken) continue;
    set_current_state(TASK_INTERRUPTIBLE);
    timeout ? static_cast<void>(schedule_until(deadline)) : schedule();
  }
}

long sys_mmap(unsigned long address, size_t size, int prot, int flags, int fd,
              unsigned long offset) {
  const FileRef opened(flags & MAP_ANONYMOUS ? nullptr : fget(fd));
  if (!opened && !(flags & MAP_ANONYMOUS)) return -EBADF;
  return static_cast<long>(vm_mmap(opened.get(), address, size, prot, flags, offset));
}

int sys_fsync(int fd) {
  const FileRef opened(fget(fd));
  if (!opened) return -EBADF;
  return opened->f_op->fsync ? opened->f_op->fsync(opened.get(), 0, LLONG_MAX, 0) : -EINVAL;
}

int sys_ftruncate(int fd, loff_t size) {
  const FileRef opened(fget(fd));
  if (!opened) return -EBADF;
  if (size < 0 || !(opened->f_mode & FMODE_WRITE) || !S_ISREG(opened->f_inode->i_mode))
    return -EINVAL;
  return truncate_file(*opened->f_path.dentry, size);
}

int sys_getdents(int fd, std::vector<DirectoryEntry>& found) {
  const FileRef opened(fget(fd));
  if (!opened) return -EBADF;
  if (!opened->f_op->iterate_shared) return -ENOTDIR;
  struct Collector : dir_context {
    std::vector<DirectoryEntry>& found;
  };
  const auto collect = [](dir_context* context, const char* name, int length, loff_t, u64 ino,
                          unsigned type) {
    static_cast<Collector*>(context)->found.push_back({std::string(name, length), ino, type});
    return true;
  };
  Collector collector{{collect, opened->f_pos}, found};
  const MutexLock lock(opened->f_inode->i_sb->s_names_lock);
  if (!opened->f_inode->i_nlink) return -ENOENT;
  const int error = opened->f_op->iterate_shared(opened.get(), &collector);
  opened->f_pos = collector.pos;
  return error;
}

}  // namespace drydock
