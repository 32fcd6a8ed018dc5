// Read-write locks. The writer's side of each is an ordinary lock, so the checkers follow it.
#include "kernel/check/findings.h"
#include "kernel/core/second_cpu.h"
#include "kernel/sched/scheduler.h"
#include "linux/rwlock.h"
#include "linux/rwsem.h"

namespace drydock {

int read_trylock(rwlock_t* lock) {
  spend();
  if (spin_is_locked(&lock->writer)) return 0;
  preempt_disable();
  ++lock->readers;
  return 1;
}

// A holder that is not running is further down this CPU's stack, and cannot let go.
void read_lock(rwlock_t* lock) {
  if (!read_trylock(lock) &&
      !(wait_for_other_cpu([lock] { return !spin_is_locked(&lock->writer); }) &&
        read_trylock(lock)))
    report_fatal(Kind::kHang, "spins for ever to read a lock that is held for writing");
}

void read_unlock(rwlock_t* lock) {
  if (!lock->readers)
    return report(Kind::kLockMisuse, "read_unlock() of a lock that no reader holds");
  --lock->readers;
  preempt_enable();
}

void write_lock(rwlock_t* lock) {
  spin_lock(&lock->writer);
  if (lock->readers && !wait_for_other_cpu([lock] { return !lock->readers; }))
    report_fatal(Kind::kHang, "spins for ever to write a lock that is held for reading");
}

int write_trylock(rwlock_t* lock) { return !lock->readers && spin_trylock(&lock->writer); }

void write_unlock(rwlock_t* lock) { spin_unlock(&lock->writer); }

void down_read(rw_semaphore* sem) {
  mutex_lock(&sem->writer);
  downgrade_write(sem);
}

int down_read_trylock(rw_semaphore* sem) {
  if (!mutex_trylock(&sem->writer)) return 0;
  downgrade_write(sem);
  return 1;
}

void up_read(rw_semaphore* sem) {
  if (!sem->readers)
    return report(Kind::kLockMisuse, "up_read() of a semaphore that no reader holds");
  if (--sem->readers == 0) wake_up(&sem->readers_gone);
}

void down_write(rw_semaphore* sem) {
  mutex_lock(&sem->writer);
  wait_until(sem->readers_gone, [sem] { return !sem->readers; });
}

int down_write_trylock(rw_semaphore* sem) { return !sem->readers && mutex_trylock(&sem->writer); }

void up_write(rw_semaphore* sem) { mutex_unlock(&sem->writer); }

void downgrade_write(rw_semaphore* sem) {
  ++sem->readers;
  up_write(sem);
}

}  // namespace drydock
