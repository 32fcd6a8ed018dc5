#include "kernel/check/findings.h"
#include "kernel/locking/events.h"
#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

// The spinlock of the list of waiters is never taken, so the mutex has its class.
u16* class_of(mutex& lock) { return &lock.waiters.lock.lock_class; }

// Inlined, so that the function which a driver called is on the stack when observers look.
[[gnu::always_inline]] inline void acquire(mutex& lock, int state) {
  might_sleep();
  notify(event::Locking{class_of(lock), true});
  if (lock.owner == cpu.current)
    report_fatal(Kind::kLockMisuse, "takes a mutex that it holds already");
  if (lock.owner) {
    DECLARE_WAITQUEUE(waiter, cpu.current);
    list_add_tail(&waiter.entry, &lock.waiters.head);
    while (lock.owner != cpu.current) {
      if (signal_pending_state(state, cpu.current)) {
        list_del(&waiter.entry);
        notify(event::Unlocked{class_of(lock)});
        return;
      }
      set_current_state(state);
      schedule();
    }
  }
  lock.owner = cpu.current;
}

}  // namespace

void mutex_init(mutex* lock) {
  *lock = __MUTEX_INITIALIZER(*lock);
  notify(event::LockInitialised{class_of(*lock)});
}

void mutex_destroy(mutex* lock) {
  if (lock->owner) report(Kind::kLockMisuse, "destroys a mutex that is held");
}

void mutex_lock(mutex* lock) { acquire(*lock, TASK_UNINTERRUPTIBLE); }

int mutex_lock_interruptible(mutex* lock) {
  acquire(*lock, TASK_INTERRUPTIBLE);
  return lock->owner == cpu.current ? 0 : -EINTR;
}

int mutex_trylock(mutex* lock) {
  spend();
  if (lock->owner) return 0;
  notify(event::Locking{class_of(*lock), false});
  lock->owner = cpu.current;
  return 1;
}

// The longest waiter is handed the lock, so a task that takes it in a loop cannot starve the
// others.
void mutex_unlock(mutex* lock) {
  spend();
  if (lock->owner != cpu.current)
    return report(Kind::kLockMisuse, "releases a mutex that it does not hold");
  lock->owner = nullptr;
  notify(event::Unlocked{class_of(*lock)});
  if (!waitqueue_active(&lock->waiters)) return;
  auto* first = list_first_entry(&lock->waiters.head, wait_queue_entry, entry);
  list_del(&first->entry);
  lock->owner = static_cast<task_struct*>(first->private_);
  wake_up_process(lock->owner);
}

}  // namespace drydock
