#include "linux/spinlock.h"

#include "kernel/check/findings.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/cpu.h"
#include "kernel/core/second_cpu.h"
#include "kernel/locking/events.h"

namespace drydock {
namespace {

// A holder that is further down this CPU's stack, or asleep, cannot release it.
[[gnu::noinline]] void spin_on(const spinlock_t& lock) {
  if (!wait_for_other_cpu([&lock] { return !lock.locked; }))
    report_fatal(Kind::kHang, "spins for ever on a lock that is held");
}

// Inlined, so that the function which a driver called is on the stack when observers look.
[[gnu::always_inline]] inline void acquire(spinlock_t& lock, bool waits = true) {
  spend();
  notify(event::Locking{&lock.lock_class, waits});
  if (lock.locked) [[unlikely]]
    spin_on(lock);
  lock.locked = true;
  cpu.preempt_count += PREEMPT_OFFSET;
}

void release(spinlock_t& lock) {
  spend();
  if (!lock.locked) [[unlikely]]
    return report(Kind::kLockMisuse, "releases a spinlock that is not held");
  lock.locked = false;
  cpu.preempt_count -= PREEMPT_OFFSET;
  notify(event::Unlocked{&lock.lock_class});
}

}  // namespace

void spin_lock_init(spinlock_t* lock) {
  *lock = __SPIN_LOCK_UNLOCKED(lock);
  notify(event::LockInitialised{&lock->lock_class});
}

void spin_lock(spinlock_t* lock) { acquire(*lock); }

int spin_trylock(spinlock_t* lock) {
  if (lock->locked) return 0;
  acquire(*lock, false);
  return 1;
}

void spin_unlock(spinlock_t* lock) {
  release(*lock);
  notify(event::Interruptible{});
  preemption_point();
}

void spin_lock_bh(spinlock_t* lock) {
  local_bh_disable();
  acquire(*lock);
}

void spin_unlock_bh(spinlock_t* lock) {
  release(*lock);
  local_bh_enable();
  notify(event::Interruptible{});
}

void spin_lock_irq(spinlock_t* lock) { _spin_lock_irqsave(lock); }

void spin_unlock_irq(spinlock_t* lock) { spin_unlock_irqrestore(lock, 1); }

unsigned long _spin_lock_irqsave(spinlock_t* lock) {
  const unsigned long flags = arch_local_irq_save();
  acquire(*lock);
  return flags;
}

void spin_unlock_irqrestore(spinlock_t* lock, unsigned long flags) {
  release(*lock);
  local_irq_restore(flags);
  notify(event::Interruptible{});
  preemption_point();
}

}  // namespace drydock
