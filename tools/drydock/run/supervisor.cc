#include "tools/drydock/run/supervisor.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "fs/syscalls.h"
#include "kernel/process/process.h"
#include "kernel/sched/scheduler.h"
#include "kernel/sched/thread.h"
#include "kernel/time/time.h"
#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

constexpr Time kLookEvery = 250ms;
constexpr Time kLongestSilence = 120s;
constexpr Time kTimeToDie = 1s;

task_struct* supervisor_task;

std::vector<task_struct*> live_processes() {
  std::vector<task_struct*> tasks = all_tasks();
  std::erase_if(
      tasks, [](const task_struct* task) { return task->flags & PF_KTHREAD || task->exit_state; });
  return tasks;
}

// The kernel's watchdog leaves interruptible sleepers alone, but here nobody is left to wake them.
void look_for_hang() {
  const std::vector<task_struct*> processes = live_processes();
  const auto is_stuck = [](const task_struct* task) {
    return task->__state != TASK_RUNNING && !task->thread->has_timeout &&

           now() - task->thread->asleep_since >= kLongestSilence;
  };
  if (processes.empty() || !std::ranges::all_of(processes, is_stuck) ||
      IntervalTimer::any_is_armed())
    return;
  task_struct* culprit = *std::ranges::find_if(processes, [&](const task_struct* task) {
    return list_empty(&task->children) || task == processes.back();
  });
  culprit->thread->hung = true;
  wake_up_process(culprit);
}

void signal_all(int signal) {
  for (signal_struct* process : all_processes()) post_signal(*process, {signal});
}

}  // namespace

int supervise(const Supervision& how, const std::function<int()>& shell) {
  struct Outcome {
    std::optional<int> status;
  };
  // A shell that cannot be killed outlives this call.
  const auto outcome = std::make_shared<Outcome>();
  const pid_t pid = sys_fork("sh", [shell, outcome, supervisor = cpu.current] {
    outcome->status = shell();
    wake_up_process(supervisor);
    return *outcome->status;
  });
  if (pid < 0) throw Failure("the board has no room for a shell");
  // A busy process can take minutes of the host's time to reach the next look.
  supervisor_task = cpu.current;
  on_leaving_kernel = [] {
    if (interrupted && wake_up_process(supervisor_task)) schedule();
  };
  while (!outcome->status && !interrupted) {
    set_current_state(TASK_IDLE);
    schedule_until(now() + kLookEvery);
    if (how.interactive && interrupted && isatty(STDIN_FILENO) && take_ctrl_c()) signal_all(SIGINT);
    if (!how.may_wait_for_ever && !how.interactive) look_for_hang();
  }
  on_leaving_kernel = nullptr;
  const int status = outcome->status.value_or(kFailure);
  signal_all(SIGKILL);
  for (const Time deadline = now() + kTimeToDie; !live_processes().empty() && now() < deadline;)
    sleep_for(1ms);
  for (int ignored = 0; sys_wait(-1, ignored, WNOHANG) > 0;) {
  }
  if (const int error = sys_sync())
    throw Failure(std::string("not everything could be stored: ") + std::strerror(-error));
  return status;
}

}  // namespace drydock
