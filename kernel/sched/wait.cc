#include "kernel/core/cpu.h"
#include "kernel/core/entries.h"
#include "linux/completion.h"

namespace drydock {
namespace {

constexpr unsigned kCompletedForAll = UINT_MAX;

long wait_for(completion& event, long timeout, int state) {
  might_sleep();
  DEFINE_WAIT(waiter);
  while (!event.done && timeout && !signal_pending_state(state, cpu.current)) {
    prepare_to_wait_exclusive(&event.wait, &waiter, state);
    timeout = schedule_timeout(timeout);
  }
  finish_wait(&event.wait, &waiter);
  if (!try_wait_for_completion(&event)) return timeout ? -ERESTARTSYS : 0;
  return timeout ? timeout : 1;
}

}  // namespace

int default_wake_function(wait_queue_entry* wait, unsigned mode, int /*flags*/, void* /*key*/) {
  auto* task = static_cast<task_struct*>(wait->private_);
  return task->__state & mode ? wake_up_process(task) : 0;
}

int autoremove_wake_function(wait_queue_entry* wait, unsigned mode, int flags, void* key) {
  const int woken = default_wake_function(wait, mode, flags, key);
  if (woken) list_del_init(&wait->entry);
  return woken;
}

void init_waitqueue_head(wait_queue_head_t* queue) {
  spin_lock_init(&queue->lock);
  INIT_LIST_HEAD(&queue->head);
}

// Ordinary waiters stand before exclusive ones, so a wake-up reaches them all before it stops.
void add_wait_queue(wait_queue_head_t* queue, wait_queue_entry_t* wait) {
  wait->flags &= ~WQ_FLAG_EXCLUSIVE;
  list_add(&wait->entry, &queue->head);
}

void remove_wait_queue(wait_queue_head_t* /*queue*/, wait_queue_entry_t* wait) {
  list_del(&wait->entry);
}

void prepare_to_wait(wait_queue_head_t* queue, wait_queue_entry_t* wait, int state) {
  if (list_empty(&wait->entry)) add_wait_queue(queue, wait);
  set_current_state(state);
}

void prepare_to_wait_exclusive(wait_queue_head_t* queue, wait_queue_entry_t* wait, int state) {
  wait->flags |= WQ_FLAG_EXCLUSIVE;
  if (list_empty(&wait->entry)) list_add_tail(&wait->entry, &queue->head);
  set_current_state(state);
}

void finish_wait(wait_queue_head_t* /*queue*/, wait_queue_entry_t* wait) {
  set_current_state(TASK_RUNNING);
  list_del_init(&wait->entry);
}

int __wake_up(wait_queue_head_t* queue, unsigned mode, int exclusive, void* key) {
  int woken_exclusive = 0;
  for (wait_queue_entry& wait : entries<&wait_queue_entry::entry>(queue->head)) {
    const bool is_exclusive = wait.flags & WQ_FLAG_EXCLUSIVE;
    if (wait.func(&wait, mode, 0, key) > 0 && is_exclusive && ++woken_exclusive == exclusive) break;
  }
  return woken_exclusive;
}

void init_completion(completion* completion) {
  completion->done = 0;
  init_waitqueue_head(&completion->wait);
}

void complete(completion* completion) {
  spend();
  if (completion->done != kCompletedForAll) ++completion->done;
  wake_up(&completion->wait);
}

void complete_all(completion* completion) {
  spend();
  completion->done = kCompletedForAll;
  wake_up_all(&completion->wait);
}

bool try_wait_for_completion(completion* completion) {
  if (!completion->done) return false;
  if (completion->done != kCompletedForAll) --completion->done;
  return true;
}

void wait_for_completion(completion* completion) {
  wait_for(*completion, MAX_SCHEDULE_TIMEOUT, TASK_UNINTERRUPTIBLE);
}

int wait_for_completion_interruptible(completion* completion) {
  const long left = wait_for(*completion, MAX_SCHEDULE_TIMEOUT, TASK_INTERRUPTIBLE);
  return left < 0 ? static_cast<int>(left) : 0;
}

int wait_for_completion_killable(completion* completion) {
  return wait_for(*completion, MAX_SCHEDULE_TIMEOUT, TASK_KILLABLE) < 0 ? -ERESTARTSYS : 0;
}

unsigned long wait_for_completion_timeout(completion* completion, unsigned long timeout) {
  return wait_for(*completion, static_cast<long>(timeout), TASK_UNINTERRUPTIBLE);
}

long wait_for_completion_interruptible_timeout(completion* completion, unsigned long timeout) {
  return wait_for(*completion, static_cast<long>(timeout), TASK_INTERRUPTIBLE);
}

}  // namespace drydock
