// All queues share one pool of workers. Whenever work is waiting, one more worker is made runnable;
// it gets the CPU only if those ahead of it sleep, so the pool grows no larger than it must.
#include "linux/workqueue.h"

#include <algorithm>
#include <deque>
#include <vector>

#include "kernel/core/callback_events.h"
#include "kernel/core/entries.h"
#include "kernel/lib/format.h"
#include "kernel/mm/events.h"
#include "kernel/sched/scheduler.h"

namespace drydock {

struct workqueue_struct {
  std::string name;
  int max_active;
  int active = 0;
};

namespace {

constexpr int kDefaultMaxActive = 256;

// A work function may free its item, so what flushing needs is copied here.
struct Job {
  const work_struct* work = nullptr;
  workqueue_struct* queue = nullptr;
  u64 ticket = 0;
  const task_struct* worker = nullptr;
};

workqueue_struct shared_queue{"events", kDefaultMaxActive};
LIST_HEAD(queued);
DECLARE_WAIT_QUEUE_HEAD(job_ended);
u64 last_ticket;
std::deque<Job> worker_jobs;
std::vector<task_struct*> idle_workers;
bool worker_summoned;

template <class Match>
bool any_running(Match match) {
  return std::ranges::any_of(worker_jobs, [&](const Job& job) { return job.work && match(job); });
}

bool is_running(const work_struct* work) {
  return any_running([work](const Job& job) { return job.work == work; });
}

// A work function may free its own item, but nobody else may while it runs.
bool is_busy(const void* item) {
  const auto* work = static_cast<const work_struct*>(item);
  return work->pending || any_running([work](const Job& job) {
           return job.work == work && job.worker != cpu.current;
         });
}

work_struct* next_ready() {
  for (work_struct& work : entries<&work_struct::entry>(queued)) {
    if (work.wq->active < work.wq->max_active && !is_running(&work)) return &work;
  }
  return nullptr;
}

void summon_worker();

void run(work_struct& work, Job& job) {
  list_del_init(&work.entry);
  work.pending = false;
  job = {&work, work.wq, work.ticket, cpu.current};
  ++job.queue->active;
  summon_worker();
  work.func(&work);
  notify(event::CallbackReturned{});
  --job.queue->active;
  job = {};
  wake_up_all(&job_ended);
}

[[noreturn]] void serve(Job& job) {
  for (;;) {
    worker_summoned = false;
    while (work_struct* work = next_ready()) {
      run(*work, job);
      cond_resched();
    }
    idle_workers.push_back(cpu.current);
    set_current_state(TASK_IDLE);
    schedule();
  }
}

void summon_worker() {
  if (worker_summoned || !next_ready()) return;
  if (idle_workers.empty()) {
    task_struct* worker = create_task("kworker/0:" + std::to_string(worker_jobs.size()),
                                      [index = worker_jobs.size()] { serve(worker_jobs[index]); });
    if (!worker) return;
    worker_jobs.emplace_back();
    idle_workers.push_back(worker);
  }
  worker_summoned = true;
  wake_up_process(idle_workers.back());
  idle_workers.pop_back();
}

void enqueue(work_struct& work) {
  work.ticket = ++last_ticket;
  list_add_tail(&work.entry, &queued);
  summon_worker();
}

// Marks the work as pending on `queue`. False if it may not be.
bool claim(workqueue_struct* queue, work_struct& work) {
  spend();
  notify(event::Touched{&work});
  if (work.pending || work.cancelling) return false;
  if (WARN(!work.func, "queueing work that has not been initialised")) return false;
  notify(event::Armed{&work, reinterpret_cast<const void*>(work.func), "a work item", is_busy});
  work.pending = true;
  work.wq = queue;
  return true;
}

// Waits for the jobs that match and were queued before now. False if there were none.
template <class Match>
bool flush(Match match) {
  const auto is_earlier = [match, limit = last_ticket](const Job& job) {
    return job.ticket <= limit && match(job);
  };
  const auto finished = [&] {
    for (const work_struct& work : entries<&work_struct::entry>(queued)) {
      if (is_earlier(Job{&work, work.wq, work.ticket})) return false;
    }
    return !any_running(is_earlier);
  };
  const bool had_any = !finished();
  wait_until(job_ended, finished);
  return had_any;
}

bool flush_queue(const workqueue_struct* queue) {
  return flush([queue](const Job& job) { return job.queue == queue; });
}

void wait_out(work_struct& work) {
  ++work.cancelling;
  flush_work(&work);
  --work.cancelling;
}

}  // namespace

workqueue_struct* const system_wq = &shared_queue;

void INIT_WORK(work_struct* work, work_func_t function) {
  *work = __WORK_INITIALIZER(*work, function);
}

void INIT_DELAYED_WORK(delayed_work* work, work_func_t function) {
  INIT_WORK(&work->work, function);
  timer_setup(&work->timer, delayed_work_timer_fn, TIMER_IRQSAFE);
}

void delayed_work_timer_fn(timer_list* timer) {
  enqueue(container_of(timer, delayed_work, timer)->work);
}

workqueue_struct* alloc_workqueue(const char* name, unsigned /*flags*/, int max_active, ...) {
  might_sleep();
  if (should_fail("an allocation")) return nullptr;
  va_list arguments;
  va_start(arguments, max_active);
  auto* queue = new workqueue_struct{vformat(name, arguments),
                                     max_active > 0 ? max_active : kDefaultMaxActive};
  va_end(arguments);
  notify(event::Acquired{event::Acquired::kRegistration, queue, "a workqueue"});
  return queue;
}

void destroy_workqueue(workqueue_struct* wq) {
  drain_workqueue(wq);
  notify(event::Released{wq});
  delete wq;
}

bool queue_work(workqueue_struct* wq, work_struct* work) {
  if (!claim(wq, *work)) return false;
  enqueue(*work);
  return true;
}

bool queue_delayed_work(workqueue_struct* wq, delayed_work* work, unsigned long delay) {
  const IrqsOff irqs_off;
  if (!delay) return queue_work(wq, &work->work);
  if (!claim(wq, work->work)) return false;
  mod_timer(&work->timer, jiffies + delay);
  return true;
}

bool mod_delayed_work(workqueue_struct* wq, delayed_work* work, unsigned long delay) {
  const IrqsOff irqs_off;
  const bool was_pending = cancel_delayed_work(work);
  queue_delayed_work(wq, work, delay);
  return was_pending;
}

bool cancel_work(work_struct* work) {
  if (!work->pending) return false;
  list_del_init(&work->entry);
  work->pending = false;
  wake_up_all(&job_ended);
  return true;
}

bool cancel_delayed_work(delayed_work* work) {
  const IrqsOff irqs_off;
  linux_timer_delete(&work->timer);
  return cancel_work(&work->work);
}

bool cancel_work_sync(work_struct* work) {
  const bool was_pending = cancel_work(work);
  wait_out(*work);
  return was_pending;
}

bool cancel_delayed_work_sync(delayed_work* work) {
  const bool was_pending = cancel_delayed_work(work);
  wait_out(work->work);
  return was_pending;
}

bool flush_work(work_struct* work) {
  return flush([work](const Job& job) { return job.work == work; });
}

bool flush_delayed_work(delayed_work* work) {
  if (linux_timer_delete(&work->timer)) enqueue(work->work);
  return flush_work(&work->work);
}

void flush_workqueue(workqueue_struct* wq) { flush_queue(wq); }

void drain_workqueue(workqueue_struct* wq) {
  while (flush_queue(wq)) {
  }
}

}  // namespace drydock
