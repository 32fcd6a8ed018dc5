// Tasks take turns in the order in which they became runnable, real-time ones first. One runs until
// it sleeps, or until a tick or a real-time task asks it to make way.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "kernel/core/cpu.h"
#include "kernel/time/time.h"
#include "linux/mutex.h"

namespace drydock {

// Runs `first` as task 1, and returns after stop_scheduler().
void run_scheduler(std::function<void()> first);
[[noreturn]] void stop_scheduler();

// Makes a task that starts at its first wake_up_process() and ends when `body` returns.
// Null if there are too many.
task_struct* create_task(std::string_view name, std::function<void()> body);

// Ends the running task's turn if another is waiting.
void scheduler_tick();

// Sleeps until `done()`, which is tested after each wake-up of `queue`.
template <class Condition>
void wait_until(wait_queue_head_t& queue, Condition done, int state = TASK_UNINTERRUPTIBLE) {
  might_sleep();
  DEFINE_WAIT(waiter);
  while (!done()) {
    prepare_to_wait(&queue, &waiter, state);
    if (!done()) schedule();
  }
  finish_wait(&queue, &waiter);
}

// The same, but a signal ends the wait. Gives 0 or -ERESTARTSYS.
template <class Condition>
[[nodiscard]] int wait_interruptibly(wait_queue_head_t& queue, Condition done) {
  bool met = false;
  wait_until(
      queue, [&] { return (met = done()) || signal_pending(cpu.current); }, TASK_INTERRUPTIBLE);
  return met ? 0 : -ERESTARTSYS;
}

// The same, but it gives -ETIMEDOUT after `timeout`, if there is one.
template <class Condition>
[[nodiscard]] int wait_interruptibly(wait_queue_head_t& queue, Condition done,
                                     std::optional<Time> timeout) {
  if (!timeout) return wait_interruptibly(queue, done);
  const Time deadline = now() + *timeout;
  DEFINE_WAIT(waiter);
  int error = 0;
  while (!done() && !(error = now() >= deadline             ? -ETIMEDOUT
                              : signal_pending(cpu.current) ? -ERESTARTSYS
                                                            : 0)) {
    prepare_to_wait(&queue, &waiter, TASK_INTERRUPTIBLE);
    if (!done()) schedule_until(deadline);
  }
  finish_wait(&queue, &waiter);
  return error;
}

class MutexLock {
 public:
  explicit MutexLock(mutex& lock) : lock_(lock) { mutex_lock(&lock_); }
  MutexLock(const MutexLock&) = delete;
  MutexLock& operator=(const MutexLock&) = delete;
  ~MutexLock() { mutex_unlock(&lock_); }

 private:
  mutex& lock_;
};

}  // namespace drydock
