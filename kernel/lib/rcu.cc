// Readers cannot be preempted, and there is one CPU. So whenever a task has been switched to, every
// earlier reader has finished, and a grace period is only the time until a worker runs.
#include "kernel/core/cpu.h"
#include "linux/rcupdate.h"
#include "linux/slab.h"
#include "linux/workqueue.h"

namespace drydock {
namespace {

// A kfree_rcu() keeps the offset of its head in place of a function.
constexpr size_t kLargestOffset = KMALLOC_MAX_SIZE;

rcu_head* waiting;
rcu_head** end_of_waiting = &waiting;

void run_callbacks(work_struct* /*work*/) {
  const SoftirqsOff softirqs_off;
  end_of_waiting = &waiting;
  for (rcu_head* next = std::exchange(waiting, nullptr); next;) {
    rcu_head* head = std::exchange(next, next->next);
    const auto offset = reinterpret_cast<uintptr_t>(head->func);
    offset < kLargestOffset ? kfree(reinterpret_cast<char*>(head) - offset) : head->func(head);
  }
}

DECLARE_DELAYED_WORK(grace_period, run_callbacks);

}  // namespace

void call_rcu(rcu_head* head, void (*func)(rcu_head*)) {
  *head = {nullptr, func};
  *std::exchange(end_of_waiting, &head->next) = head;
  schedule_delayed_work(&grace_period, 1);
}

void __kfree_rcu(rcu_head* head, size_t offset) {
  call_rcu(head, reinterpret_cast<void (*)(rcu_head*)>(offset));
}

void rcu_barrier() { flush_delayed_work(&grace_period); }

void synchronize_rcu() {
  schedule_delayed_work(&grace_period, 1);
  rcu_barrier();
}

}  // namespace drydock
