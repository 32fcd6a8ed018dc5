#include "kernel/sched/scheduler.h"
#include "kernel/core/second_cpu.h"

#include "kernel/check/findings.h"
#include "kernel/core/entries.h"
#include "kernel/core/trace_events.h"
#include "kernel/sched/thread.h"
#include "kernel/time/time.h"

namespace drydock {

task_struct init_task = {
    .__state = TASK_RUNNING,
    .prio = DEFAULT_PRIO,
    .comm = "swapper",
    .usage = REFCOUNT_INIT(1),
    .tasks = LIST_HEAD_INIT(init_task.tasks),
    .run_node = LIST_HEAD_INIT(init_task.run_node),
    .flags = PF_KTHREAD,
    .parent = &init_task,
    .real_parent = &init_task,
    .children = LIST_HEAD_INIT(init_task.children),
};

namespace {

LIST_HEAD(run_queue);
Fiber host;
pid_t last_pid;

bool is_real_time(const task_struct& task) { return task.prio < MAX_RT_PRIO; }

void enqueue(task_struct& task) {
  list_head* behind = &run_queue;
  if (is_real_time(task)) {
    behind = run_queue.next;
    while (behind != &run_queue && is_real_time(entry_of<&task_struct::run_node>(behind))) {
      behind = behind->next;
    }
  }
  list_add_tail(&task.run_node, behind);
}

// Every switch goes by way of the idle task, which picks the next.
void leave_cpu() {
  quiesce_second_cpu();
  const int count = std::exchange(cpu.preempt_count, 0);
  const bool irqs_on = std::exchange(cpu.irqs_on, true);
  cpu.current->thread->fiber.switch_to(init_task.thread->fiber);
  cpu.preempt_count = count;
  cpu.irqs_on = irqs_on;
}

void reap(task_struct& task) {
  list_del_init(&task.tasks);
  delete std::exchange(task.thread, nullptr);
  put_task_struct(&task);
}

void run_next_task() {
  cpu.clock->advance(cost::kTaskSwitch);
  task_struct& task = entry_of<&task_struct::run_node>(run_queue.next);
  list_del_init(&task.run_node);
  cpu.need_resched = false;
  cpu.current = &task;
  notify(event::Entered{event::Entered::kTask});
  init_task.thread->fiber.switch_to(task.thread->fiber);
  notify(event::Left{});
  cpu.current = &init_task;
  if (task.__state == TASK_DEAD) reap(task);
}

[[noreturn]] void idle() {
  for (;;) {
    quiesce_second_cpu();
    if (list_empty(&run_queue)) wait_for_interrupt();
    poll_interrupts();
    if (!list_empty(&run_queue)) run_next_task();
  }
}

void check_can_sleep(const char* what) {
  if (!cpu.preempt_count && cpu.irqs_on) [[likely]]
    return;
  const char* context = cpu.preempt_count & HARDIRQ_MASK     ? "in a hard interrupt"
                        : cpu.preempt_count & SOFTIRQ_OFFSET ? "in a soft interrupt"
                        : !cpu.irqs_on                       ? "with interrupts off"
                        : cpu.preempt_count & SOFTIRQ_MASK
                            ? "with soft interrupts off"
                            : "with preemption off or a spinlock held";
  report(Kind::kSleepInAtomic, "%s %s", what, context);
}

}  // namespace

void run_scheduler(std::function<void()> first) {
  init_task.thread = new thread_struct(idle);
  cpu.current = &init_task;
  wake_up_process(create_task("init", std::move(first)));
  host.switch_to(init_task.thread->fiber);
}

void stop_scheduler() {
  cpu.current->thread->fiber.switch_to(host);
  std::terminate();
}

task_struct* create_task(std::string_view name, std::function<void()> body) {
  if (!Fiber::stack_available()) return nullptr;
  auto* task = new task_struct{
      .__state = TASK_IDLE, .prio = DEFAULT_PRIO, .pid = ++last_pid, .usage = REFCOUNT_INIT(1)};
  name.copy(task->comm, TASK_COMM_LEN - 1);
  task->flags = PF_KTHREAD;
  task->tgid = task->pid;
  task->parent = task->real_parent = &init_task;
  task->ignored_signals = ~0UL;
  for (list_head* list : {&task->run_node, &task->children, &task->sibling}) INIT_LIST_HEAD(list);
  list_add_tail(&task->tasks, &init_task.tasks);
  task->thread = new thread_struct([task, body = std::move(body)] {
    task->thread->awake_since = now();
    body();
    task->__state = TASK_DEAD;
    leave_cpu();
  });
  return task;
}

task_struct* get_current() { return cpu.current; }

task_struct* get_task_struct(task_struct* task) {
  refcount_inc(&task->usage);
  return task;
}

void put_task_struct(task_struct* task) {
  if (refcount_dec_and_test(&task->usage)) delete task;
}

void set_current_state(unsigned state) { cpu.current->__state = state; }

int wake_up_process(task_struct* task) {
  if (!(task->__state & TASK_NORMAL)) return 0;
  task->__state = TASK_RUNNING;
  // One that was about to sleep may still be running, or have been preempted.
  if (task != cpu.current && list_empty(&task->run_node)) enqueue(*task);
  if (task->prio < cpu.current->prio || cpu.current == &init_task) cpu.need_resched = true;
  return 1;
}

void schedule() {
  spend();
  quiesce_second_cpu();
  check_can_sleep("sleeps");
  if (cpu.preempt_count & (HARDIRQ_MASK | SOFTIRQ_OFFSET)) halt();
  task_struct& task = *cpu.current;
  if (signal_pending_state(task.__state, &task)) task.__state = TASK_RUNNING;
  if (task.__state == TASK_RUNNING) enqueue(task);
  task.thread->asleep_since = now();
  leave_cpu();
  task.thread->awake_since = now();
  if (task.thread->hung) report_fatal(Kind::kHang, "task %s waits for ever", task.comm);
}

void preempt_current() {
  enqueue(*cpu.current);
  leave_cpu();
}

void scheduler_tick() {
  if (!list_empty(&run_queue)) cpu.need_resched = true;
}

int cond_resched() {
  spend();
  check_can_sleep("may sleep");
  cpu.current->thread->awake_since = now();
  const bool due = cpu.need_resched;
  preemption_point();
  return due;
}

void might_sleep() {
  spend();
  check_can_sleep("may sleep");
  quiesce_second_cpu();
}

void sched_set_fifo(task_struct* task) { task->prio = MAX_RT_PRIO / 2 - 1; }

}  // namespace drydock
