// Futexes, on which the C library builds its locks and condition variables.
#include <list>

#include "kernel/process/wall_clock.h"
#include "kernel/time/time.h"
#include "kernel/user/calls.h"
#include "kernel/vm/page_table.h"
#include "kernel/vm/vm.h"

namespace drydock {
namespace {

// An address space and an address in it or, for shared memory, 0 and the physical address.
using FutexKey = std::pair<u64, unsigned long>;

struct FutexWaiter {
  FutexKey key;
  u32 bits;
  wait_queue_head_t queue = __WAIT_QUEUE_HEAD_INITIALIZER(queue);
  bool woken = false;
};

std::list<FutexWaiter> futex_waiters;

FutexKey key_of(const u32* word) {
  mm_struct& mm = *cpu.current->mm;
  const auto address = reinterpret_cast<unsigned long>(word);
  const vm_area_struct* area = vma_lookup(&mm, address);
  if (!area || !(area->vm_flags & VM_SHARED)) return {space_of(mm).id, address};
  if (!get_pte(mm, address)) handle_fault(mm, address, false);
  return {0, (get_pte(mm, address) & PAGE_MASK) + offset_in_page(address)};
}

// No other task runs between the look at the word and the sleep, unless that look faults.
long wait_for_futex(const u32* word, u32 expected, u32 bits, std::optional<Time> timeout) {
  if (read_user<u32>(word) != expected) return -EAGAIN;
  const auto waiter = futex_waiters.emplace(futex_waiters.end(), key_of(word), bits);
  const int error = wait_interruptibly(waiter->queue, [&] { return waiter->woken; }, timeout);
  futex_waiters.erase(waiter);
  return timeout ? restart_unless_handled(error) : error;
}

// Wakes some waiters, and has the next few wait on another word.
long requeue(const u32* word, int most_woken, int most_moved, const u32* other) {
  if (most_woken < 0 || most_moved < 0) return -EINVAL;
  const FutexKey from = key_of(word), to = key_of(other);
  const int woken = most_woken ? wake_futex(word, most_woken) : 0;
  int moved = 0;
  for (FutexWaiter& waiter : futex_waiters) {
    if (waiter.woken || waiter.key != from || moved == most_moved) continue;
    waiter.key = to;
    ++moved;
  }
  return woken + moved;
}

// To requeue, `timespec` is a count and `bits` is the value that is expected.
long futex_call(const u32* word, int operation, int value, const void* timespec, const u32* other,
                unsigned bits) {
  enum {
    kWait = 0,
    kWake = 1,
    kRequeue = 3,
    kCheckAndRequeue = 4,
    kWaitForBits = 9,
    kWakeBits = 10,
    kCommand = 0x7f,
    kOnWallClock = 0x100
  };
  const int command = operation & kCommand;
  if (reinterpret_cast<unsigned long>(word) % sizeof *word ||
      ((command == kWaitForBits || command == kWakeBits) && !bits))
    return -EINVAL;
  if (command == kWake || command == kWakeBits)
    return wake_futex(word, value, command == kWake ? ~0U : bits);
  if (command == kCheckAndRequeue && read_user<u32>(word) != bits) return -EAGAIN;
  if (command == kRequeue || command == kCheckAndRequeue)
    return requeue(word, value, static_cast<int>(reinterpret_cast<uintptr_t>(timespec)), other);
  if (command != kWait && command != kWaitForBits) return -ENOSYS;
  std::optional<Time> timeout = read_timeout(timespec);
  if (timeout && command == kWaitForBits)
    *timeout -= operation & kOnWallClock ? time_of_day() : now();
  return wait_for_futex(word, value, command == kWait ? ~0U : bits, timeout);
}

std::vector<SystemCall> calls() {
  return {{"futex", 240, 98, futex_call}, {"futex_time64", 422, kNoNumber, futex_call}};
}

const SystemCalls kCalls(calls);

}  // namespace

int wake_futex(const u32* address, int most, u32 bits) {
  const FutexKey key = key_of(address);
  int count = 0;
  for (FutexWaiter& waiter : futex_waiters) {
    if (waiter.woken || waiter.key != key || !(waiter.bits & bits)) continue;
    waiter.woken = true;
    wake_up(&waiter.queue);
    if (++count >= most) break;
  }
  return count;
}

}  // namespace drydock
