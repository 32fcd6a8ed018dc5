// eventfd and timerfd: files that count events until they are read.
#include "fs/calls/arguments.h"
#include "kernel/user/timer_calls.h"
#include "linux/poll.h"

namespace drydock {
namespace {

struct Counter {
  u64 value;
  bool is_semaphore;
  wait_queue_head_t changed = __WAIT_QUEUE_HEAD_INITIALIZER(changed);
  std::optional<IntervalTimer> timer;  // If it has one, only that adds to it.
  int clock = 0;
};

Counter& counter_of(const file* opened) { return *static_cast<Counter*>(opened->private_data); }

ssize_t read_counter(file* opened, char* buffer, size_t size, loff_t* /*pos*/) {
  Counter& counter = counter_of(opened);
  if (size < sizeof(u64)) return -EINVAL;
  if (const int error = wait_for_file(*opened, counter.changed, [&] { return counter.value > 0; }))
    return error;
  const u64 taken = counter.is_semaphore ? 1 : counter.value;
  counter.value -= taken;
  wake_up_all(&counter.changed);
  return copy_to_user(buffer, &taken, sizeof taken) ? -EFAULT : ssize_t{sizeof taken};
}

ssize_t write_counter(file* opened, const char* buffer, size_t size, loff_t* /*pos*/) {
  Counter& counter = counter_of(opened);
  if (counter.timer) return -EINVAL;
  u64 added = U64_MAX;
  if (size >= sizeof added && copy_from_user(&added, buffer, sizeof added)) return -EFAULT;
  if (added == U64_MAX) return -EINVAL;
  if (const int error =
          wait_for_file(*opened, counter.changed, [&] { return added < U64_MAX - counter.value; }))
    return error;
  counter.value += added;
  wake_up_all(&counter.changed);
  return sizeof added;
}

const file_operations kCounterOps{
    .read = read_counter,
    .write = write_counter,
    .poll = [](file* opened, poll_table* table) -> __poll_t {
      Counter& counter = counter_of(opened);
      poll_wait(opened, &counter.changed, table);
      return (counter.value ? EPOLLIN : 0) |
             (!counter.timer && counter.value < U64_MAX - 1 ? EPOLLOUT : 0);
    },
    .release = [](inode*, file* opened) { return delete &counter_of(opened), 0; }};

int install_counter(Counter* counter, int flags) {
  return install_file(open_anonymous(0600, kCounterOps, counter, O_RDWR | (flags & O_NONBLOCK)),
                      flags);
}

int eventfd_call(unsigned value, int flags) {
  constexpr int kSemaphore = 1;
  if (flags & ~(kSemaphore | O_CLOEXEC | O_NONBLOCK)) return -EINVAL;
  return install_counter(new Counter{value, (flags & kSemaphore) != 0}, flags);
}

int timerfd_create_call(int clock, int flags) {
  check_timer_clock(clock);
  if (flags & ~(O_CLOEXEC | O_NONBLOCK)) return -EINVAL;
  auto* counter = new Counter{.clock = clock};
  counter->timer.emplace([counter](u64 expiries) {
    counter->value += expiries;
    wake_up_all(&counter->changed);
  });
  return install_counter(counter, flags);
}

Counter& timer_counter(const Descriptor& file) {
  if (file->f_op != &kCounterOps || !counter_of(file.opened.get()).timer) fail(EINVAL);
  return counter_of(file.opened.get());
}

int timerfd_settime_call(const Descriptor& file, unsigned flags, const void* wanted, void* old) {
  // The second flag asks to hear of a change to the clock, which no armed timer follows.
  constexpr unsigned kAbsolute = 1, kCancelOnSet = 2;
  if (flags & ~(kAbsolute | kCancelOnSet)) return -EINVAL;
  Counter& counter = timer_counter(file);
  const IntervalTimer::Setting setting =
      read_timer_setting(wanted, flags & kAbsolute ? std::optional(counter.clock) : std::nullopt);
  const IntervalTimer::Setting before = counter.timer->exchange({});
  counter.value = 0;
  counter.timer->exchange(setting);
  return old ? write_timer_setting(old, before) : 0;
}

int timerfd_gettime_call(const Descriptor& file, void* result) {
  return write_timer_setting(result, timer_counter(file).timer->setting());
}

std::vector<SystemCall> calls() {
  return {
      {"eventfd2", 356, 19, eventfd_call},
      {"timerfd_create", 350, 85, timerfd_create_call},
      {"timerfd_settime", 353, 86, timerfd_settime_call},
      {"timerfd_settime64", 411, kNoNumber, timerfd_settime_call},
      {"timerfd_gettime", 354, 87, timerfd_gettime_call},
      {"timerfd_gettime64", 410, kNoNumber, timerfd_gettime_call},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
