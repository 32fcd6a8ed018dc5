// A file from which a process reads the signals that it has blocked.
#include "fs/calls/arguments.h"
#include "linux/poll.h"

namespace drydock {
namespace {

// struct signalfd_siginfo.
struct Record {
  s32 number, error, code, sender, user, fd, timer, band, overrun, trap, status, integer;
  u64 pointer;
  std::array<u64, 9> rest;
};

unsigned long& mask_of(const file* opened) {
  return *static_cast<unsigned long*>(opened->private_data);
}

bool has_signal(const file* opened) {
  const signal_struct* process = cpu.current->signal;
  return process && cpu.current->pending_signals & mask_of(opened);
}

Record record_of(const SignalInfo& info) {
  Record record{.number = info.number, .code = info.code, .overrun = info.overrun};
  (info.code == SI_TIMER ? record.timer : record.sender) = info.sender;
  if (info.code < 0) record.integer = static_cast<s32>(record.pointer = info.value);
  if (info.code > 0 && info.number == SIGCHLD) record.status = static_cast<s32>(info.value);
  return record;
}

ssize_t read_signals(file* opened, char* buffer, size_t size, loff_t* /*pos*/) {
  if (size < sizeof(Record)) return -EINVAL;
  size_t done = 0;
  while (size - done >= sizeof(Record)) {
    if (const std::optional<SignalInfo> info = dequeue_signal(mask_of(opened))) {
      const Record record = record_of(*info);
      if (copy_to_user(buffer + done, &record, sizeof record)) return -EFAULT;
      done += sizeof record;
    } else if (done) {
      break;
    } else if (const int error =
                   wait_for_file(*opened, signal_posted, [=] { return has_signal(opened); })) {
      return error;
    }
  }
  return static_cast<ssize_t>(done);
}

const file_operations kOps{
    .read = read_signals,
    .poll = [](file* opened, poll_table* table) -> __poll_t {
      poll_wait(opened, &signal_posted, table);
      return has_signal(opened) ? EPOLLIN : 0;
    },
    .release = [](inode*, file* opened) { return delete &mask_of(opened), 0; }};

int signalfd_call(int fd, const void* set, size_t size, int flags) {
  if (size != sizeof(u64) || flags & ~(O_CLOEXEC | O_NONBLOCK)) return -EINVAL;
  const unsigned long mask = read_user<u64>(set) & ~kUnblockable;
  if (fd == -1)
    return install_file(
        open_anonymous(0600, kOps, new unsigned long(mask), O_RDWR | (flags & O_NONBLOCK)), flags);
  const Descriptor file(fd);
  if (file->f_op != &kOps) return -EINVAL;
  mask_of(file.opened.get()) = mask;
  wake_up_all(&signal_posted);
  return fd;
}

const SystemCalls kCalls([] {
  return std::vector<SystemCall>{{"signalfd4", 355, 74, signalfd_call}};
});

}  // namespace
}  // namespace drydock
