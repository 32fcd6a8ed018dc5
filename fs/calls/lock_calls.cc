// flock(), and the locks of fcntl().
#include "fs/calls/lock_calls.h"

#include "fs/vfs/locks.h"

namespace drydock {
namespace {

// Each kind has three commands in a row: get, set, and set after waiting.
constexpr int kProcessLocks = 5, kLargeProcessLocks = 12, kOpenFileLocks = 36;
enum Action : uint8_t { kGet, kSet, kSetAndWait };

int flock_call(const Descriptor& file, unsigned operation) {
  enum : unsigned { kShared = 1, kExclusive = 2, kNoWait = 4, kUnlock = 8 };
  const unsigned kind = operation & ~kNoWait;
  if (kind != kShared && kind != kExclusive && kind != kUnlock) return -EINVAL;
  FileLock lock{.type = FileLock::kUnlocked,
                .owner = file.opened.get(),
                .pid = cpu.current->tgid,
                .from_flock = true};
  const FileLock unlocked = lock;
  if (kind != kUnlock) lock.type = kind == kShared ? FileLock::kShared : FileLock::kExclusive;
  // The old lock goes first, or two holders that both want more would wait for each other.
  if (find_conflict(*file->f_inode, lock)) change_lock(*file->f_inode, unlocked, false);
  return change_lock(*file->f_inode, lock, !(operation & kNoWait));
}

// A negative length reaches backwards, and zero has no end.
void set_range(FileLock& lock, const file& opened, int whence, loff_t start, loff_t length) {
  if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END) fail(EINVAL);
  const loff_t base = whence == SEEK_CUR   ? opened.f_pos
                      : whence == SEEK_END ? opened.f_inode->i_size
                                           : 0;
  if (__builtin_add_overflow(base, start, &start)) fail(EOVERFLOW);
  if (start < 0 || (length < 0 && start + length < 0)) fail(EINVAL);
  lock.first = length < 0 ? start + length : start;
  if (length < 0) lock.last = start - 1;
  if (length > 0 && __builtin_add_overflow(start, length - 1, &lock.last)) fail(EOVERFLOW);
}

template <class Offset>
int serve(const Descriptor& file, Action action, bool of_open_file, void* argument) {
  struct Request {
    s16 type, whence;
    Offset start, length;
    pid_t pid;
  };
  auto request = read_user<Request>(argument);
  if (request.type < FileLock::kShared || request.type > FileLock::kUnlocked ||
      (of_open_file && request.pid))
    return -EINVAL;
  FileLock lock{static_cast<FileLock::Type>(request.type), cpu.current->files, cpu.current->tgid};
  if (of_open_file) lock = {lock.type, file.opened.get(), -1};
  set_range(lock, *file.opened, request.whence, request.start, request.length);

  if (action != kGet) {
    if (lock.type != FileLock::kUnlocked &&
        !(file->f_mode & (lock.type == FileLock::kShared ? FMODE_READ : FMODE_WRITE)))
      return -EBADF;
    const int error = change_lock(*file->f_inode, lock, action == kSetAndWait);
    if (error || of_open_file || cpu.current->files->fd_array[file.fd] == file.opened.get())
      return error;
    // Another thread has closed it meanwhile, so nothing would ever drop this lock.
    drop_locks(*file->f_inode, lock.owner);
    return -EBADF;
  }
  request.type = FileLock::kUnlocked;
  if (const std::optional<FileLock> held = find_conflict(*file->f_inode, lock)) {
    const loff_t length = held->last == LLONG_MAX ? 0 : held->last - held->first + 1;
    if (!std::in_range<Offset>(held->first) || !std::in_range<Offset>(length)) return -EOVERFLOW;
    request = {held->type, SEEK_SET, static_cast<Offset>(held->first), static_cast<Offset>(length),
               held->pid};
  }
  write_user(argument, request);
  return 0;
}

const SystemCalls kCalls([] { return std::vector<SystemCall>{{"flock", 143, 32, flock_call}}; });

}  // namespace

int control_lock(const Descriptor& file, int command, void* argument) {
  for (const int first : {kProcessLocks, kLargeProcessLocks, kOpenFileLocks}) {
    if (command < first || command > first + kSetAndWait ||
        (first == kLargeProcessLocks && user().is_64_bit()))
      continue;
    const bool is_narrow = first == kProcessLocks && !user().is_64_bit();
    return (is_narrow ? serve<s32> : serve<s64>)(file, static_cast<Action>(command - first),
                                                 first == kOpenFileLocks, argument);
  }
  return -EINVAL;
}

}  // namespace drydock
