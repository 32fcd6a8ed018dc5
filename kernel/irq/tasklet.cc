#include "kernel/core/callback_events.h"
#include "kernel/core/second_cpu.h"
#include "kernel/irq/softirq.h"
#include "kernel/mm/events.h"
#include "kernel/sched/scheduler.h"
#include "linux/interrupt.h"

namespace drydock {
namespace {

DECLARE_WAIT_QUEUE_HEAD(tasklet_ran);

bool is_scheduled(const void* tasklet) {
  return test_bit(TASKLET_STATE_SCHED, &static_cast<const tasklet_struct*>(tasklet)->state);
}

class TaskletQueue {
 public:
  explicit TaskletQueue(unsigned softirq) : softirq_(softirq) {}

  void schedule(tasklet_struct& tasklet) {
    spend();
    notify(event::Touched{&tasklet});
    if (test_and_set_bit(TASKLET_STATE_SCHED, &tasklet.state)) return;
    notify(event::Armed{&tasklet, reinterpret_cast<const void*>(tasklet.func), "a tasklet",
                        is_scheduled});
    append(tasklet);
    raise_softirq(softirq_);
  }

  // A disabled tasklet stays in the queue until tasklet_enable() has it looked at again.
  void run() {
    tasklet_struct* next = std::exchange(first_, nullptr);
    end_ = &first_;
    while (next) {
      tasklet_struct& tasklet = *std::exchange(next, next->next);
      if (atomic_read(&tasklet.count)) {
        append(tasklet);
        continue;
      }
      tasklet.state = BIT(TASKLET_STATE_RUN);
      tasklet.use_callback ? tasklet.callback(&tasklet) : tasklet.func(tasklet.data);
      notify(event::CallbackReturned{});
      clear_bit(TASKLET_STATE_RUN, &tasklet.state);
      wake_up_all(&tasklet_ran);
    }
  }

  void look_again() const {
    if (first_) raise_softirq(softirq_);
  }

 private:
  void append(tasklet_struct& tasklet) {
    tasklet.next = nullptr;
    *std::exchange(end_, &tasklet.next) = &tasklet;
  }

  unsigned softirq_;
  tasklet_struct* first_ = nullptr;
  tasklet_struct** end_ = &first_;
};

TaskletQueue urgent(HI_SOFTIRQ);
TaskletQueue ordinary(TASKLET_SOFTIRQ);

}  // namespace

void init_tasklets() {
  open_softirq(HI_SOFTIRQ, [] { urgent.run(); });
  open_softirq(TASKLET_SOFTIRQ, [] { ordinary.run(); });
}

void tasklet_setup(tasklet_struct* tasklet, void (*callback)(tasklet_struct*)) {
  *tasklet = {.use_callback = true, .callback = callback};
}

void tasklet_init(tasklet_struct* tasklet, void (*func)(unsigned long), unsigned long data) {
  *tasklet = {.func = func, .data = data};
}

void tasklet_schedule(tasklet_struct* tasklet) { ordinary.schedule(*tasklet); }

void tasklet_hi_schedule(tasklet_struct* tasklet) { urgent.schedule(*tasklet); }

void tasklet_disable(tasklet_struct* tasklet) {
  atomic_inc(&tasklet->count);
  std::ignore =
      wait_for_other_cpu([tasklet] { return !test_bit(TASKLET_STATE_RUN, &tasklet->state); });
}

void tasklet_enable(tasklet_struct* tasklet) {
  if (!atomic_dec_and_test(&tasklet->count) || !tasklet->state) return;
  urgent.look_again();
  ordinary.look_again();
}

void tasklet_kill(tasklet_struct* tasklet) {
  wait_until(tasklet_ran, [tasklet] { return !tasklet->state; });
}

}  // namespace drydock
