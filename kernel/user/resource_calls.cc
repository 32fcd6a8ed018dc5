// Calls about a process's share of the machine: its limits, its niceness and its CPU.
#include <algorithm>

#include "kernel/user/calls.h"
#include "linux/file.h"

namespace drydock {
namespace {

constexpr int kLeastNice = -20, kMostNice = 19;

task_struct& task_with(pid_t pid) {
  task_struct* task = pid ? find_task(pid) : cpu.current;
  if (!task || !task->signal) fail(ESRCH);
  return *task;
}

// What the kernel allows whatever the limit is.
u64 ceiling_of(unsigned resource) {
  return resource == RLIMIT_STACK    ? kStackSize
         : resource == RLIMIT_NOFILE ? NR_OPEN_DEFAULT
         : resource == RLIMIT_NPROC  ? kMostUserTasks
                                     : RLIM_INFINITY;
}

ResourceLimit limit_in(const signal_struct& process, unsigned resource) {
  if (resource >= RLIMIT_NLIMITS) fail(EINVAL);
  const auto [soft, hard] = process.limits[resource];
  return {std::min(soft, ceiling_of(resource)), std::min(hard, ceiling_of(resource))};
}

int prlimit_call(pid_t pid, unsigned resource, const void* given, void* old) {
  const auto wanted = given ? read_user<ResourceLimit>(given) : ResourceLimit{};
  signal_struct& process = *task_with(pid).signal;
  const ResourceLimit before = limit_in(process, resource);
  if (given) {
    if (wanted.soft > wanted.hard) return -EINVAL;
    // Nothing would hold a process to these. Others bind root no more on Linux than here.
    const bool is_fixed =
        resource == RLIMIT_DATA || resource == RLIMIT_SIGPENDING || resource == RLIMIT_RTTIME;
    if (wanted.hard > ceiling_of(resource) || (is_fixed && wanted.soft != before.soft))
      return -EPERM;
    process.limits[resource] = wanted;
  }
  if (old) write_user(old, before);
  return 0;
}

int getrlimit_call(unsigned resource, void* result) {
  const auto [soft, hard] = limit_in(*cpu.current->signal, resource);
  const u64 most = user().is_64_bit() ? U64_MAX : U32_MAX;
  UserFields(result).put_long(std::min(soft, most)).put_long(std::min(hard, most));
  return 0;
}

int setrlimit_call(unsigned resource, const void* given) {
  return prlimit_call(0, resource, given, nullptr);
}

task_struct& task_to_prioritise(int kind, pid_t pid) {
  if (kind != PRIO_PROCESS) fail(EINVAL);
  return task_with(pid);
}

// The result is never negative, and the C library turns it back.
int getpriority_call(int kind, pid_t pid) {
  return kMostNice + 1 - task_nice(&task_to_prioritise(kind, pid));
}

int setpriority_call(int kind, pid_t pid, int nice) {
  set_user_nice(&task_to_prioritise(kind, pid), std::clamp(nice, kLeastNice, kMostNice));
  return 0;
}

int sched_getaffinity_call(pid_t pid, size_t size, void* mask) {
  task_with(pid);
  if (size < long_size()) return -EINVAL;
  UserFields(mask).put_long(1);
  return static_cast<int>(long_size());
}

int sched_setaffinity_call(pid_t pid, size_t size, const void* mask) {
  task_with(pid);
  return size && read_user<u8>(mask) & 1 ? 0 : -EINVAL;
}

int getcpu_call(u32* number, u32* node) {
  for (u32* each : {number, node}) {
    if (each) write_user(each, 0);
  }
  return 0;
}

std::vector<SystemCall> calls() {
  return {
      {"prlimit64", 369, 261, prlimit_call},
      {"getrlimit", 191, 163, getrlimit_call},
      {"setrlimit", kNoNumber, 164, setrlimit_call},
      {"getpriority", 96, 141, getpriority_call},
      {"setpriority", 97, 140, setpriority_call},
      {"sched_getaffinity", 242, 123, sched_getaffinity_call},
      {"sched_setaffinity", 241, 122, sched_setaffinity_call},
      {"getcpu", 345, 168, getcpu_call},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
