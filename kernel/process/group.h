// What the threads of one process share.
#pragma once

#include <sys/resource.h>

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "kernel/process/interval_timer.h"
#include "linux/sched/signal.h"
#include "linux/wait.h"

namespace drydock {

inline constexpr int kSignals = 64;
constexpr unsigned long signal_bit(int signal) { return 1UL << (signal - 1); }
inline constexpr unsigned long kUnblockable = signal_bit(SIGKILL) | signal_bit(SIGSTOP);

struct SignalInfo {
  int number = 0;
  int code = SI_KERNEL;
  pid_t sender = 0;               // Or a timer's id.
  unsigned long value = 0;        // A fault's address, a child's status, or what sigqueue() sent.
  task_struct* thread = nullptr;  // Null if any thread may take it.
  int overrun = 0;  // The further expiries of a timer that this one signal stands for.
};

struct SignalAction {
  static constexpr unsigned long kDefault = 0, kIgnore = 1;
  unsigned long handler = kDefault;
  unsigned long flags = 0;
  unsigned long restorer = 0;
  unsigned long mask = 0;
};

struct Usage {
  Time user{};
  unsigned long minor_faults = 0;
  unsigned long major_faults = 0;  // Those that had to wait for the page.

  void operator+=(const Usage& other) {
    user += other.user;
    minor_faults += other.minor_faults;
    major_faults += other.major_faults;
  }
};

struct PosixTimer : IntervalTimer {
  using IntervalTimer::IntervalTimer;
  int clock = 0;
  int overrun = 0;  // Of its signal that was last taken.
};

struct ResourceLimit {
  u64 soft = RLIM_INFINITY, hard = RLIM_INFINITY;
};

struct signal_struct {
  task_struct* leader = nullptr;
  std::vector<task_struct*> threads;  // Those that have not ended.
  pid_t group = 0;
  pid_t session = 0;
  Time started{};
  Usage own, children;
  std::array<ResourceLimit, RLIMIT_NLIMITS> limits;

  std::array<SignalAction, kSignals + 1> actions{};
  std::deque<SignalInfo> pending;
  wait_queue_head_t changed =
      __WAIT_QUEUE_HEAD_INITIALIZER(changed);  // Its own or a child's state.

  std::optional<int> exit_code;     // Once it is ending, as wait() will give it.
  task_struct* survivor = nullptr;  // The thread whose execve() is ending the others.
  bool stopped = false;
  int unreported = 0;  // A stop or a continuation that wait() has yet to give.

  std::optional<IntervalTimer> alarm;
  std::map<int, std::shared_ptr<PosixTimer>> timers;
  unsigned next_timer_id = 0;
};

}  // namespace drydock
