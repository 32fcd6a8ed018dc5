#include "linux/kthread.h"

#include <map>

#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "kernel/sched/scheduler.h"
#include "linux/completion.h"

namespace drydock {
namespace {

struct Kthread {
  bool should_stop = false;
  int result = -EINTR;
  completion exited{};
};

// A thread that ends by itself keeps its record and its task_struct, so that a later
// kthread_stop() finds its result.
std::map<const task_struct*, Kthread> kthreads;

}  // namespace

task_struct* kthread_create(int (*function)(void*), void* data, const char* name, ...) {
  might_sleep();
  task_struct* task = create_task(FORMAT_ARGUMENTS(name), [function, data] {
    Kthread& self = kthreads.at(cpu.current);
    if (!self.should_stop) self.result = function(data);
    notify(event::Released{cpu.current});
    complete_all(&self.exited);
  });
  if (!task) return error_pointer(-ENOMEM);
  notify(event::Acquired{event::Acquired::kThread, task, "a thread", nullptr,
                         reinterpret_cast<const void*>(function)});
  init_completion(&kthreads[get_task_struct(task)].exited);
  return task;
}

bool kthread_should_stop() {
  spend();
  const auto self = kthreads.find(cpu.current);
  return self != kthreads.end() && self->second.should_stop;
}

int kthread_stop(task_struct* task) {
  const auto found = kthreads.find(task);
  if (WARN(found == kthreads.end(), "kthread_stop() of a thread that has been stopped"))
    return -EINVAL;
  Kthread& thread = found->second;
  thread.should_stop = true;
  wake_up_process(task);
  wait_for_completion(&thread.exited);
  const int result = thread.result;
  kthreads.erase(found);
  put_task_struct(task);
  return result;
}

}  // namespace drydock
