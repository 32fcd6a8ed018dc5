#include "fs/vfs/locks.h"

#include <algorithm>
#include <map>
#include <vector>

#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

// Each change looks at all of a file's locks.
constexpr size_t kMostLocksOnAFile = 4096;

using Locks = std::vector<FileLock>;

std::map<const inode*, Locks> locks;
std::multimap<const void*, std::pair<const inode*, FileLock>> waiting;  // By owner.
DECLARE_WAIT_QUEUE_HEAD(lock_changed);

bool overlap(const FileLock& a, const FileLock& b) {
  return a.first <= b.last && b.first <= a.last;
}

// Takes in the owner's neighbouring locks of the same type, and cuts the range out of its others.
Locks with_change(const Locks& before, FileLock wanted) {
  Locks after;
  for (const FileLock& each : before) {
    const bool is_own = each.owner == wanted.owner && each.from_flock == wanted.from_flock;
    if (is_own && each.type == wanted.type && each.first - 1 <= wanted.last &&
        wanted.first - 1 <= each.last) {
      wanted.first = std::min(wanted.first, each.first);
      wanted.last = std::max(wanted.last, each.last);
    } else if (is_own && overlap(each, wanted)) {
      if (each.first < wanted.first) after.emplace_back(each).last = wanted.first - 1;
      if (each.last > wanted.last) after.emplace_back(each).first = wanted.last + 1;
    } else {
      after.push_back(each);
    }
  }
  if (wanted.type != FileLock::kUnlocked)
    after.insert(std::ranges::find_if(
                     after, [&](const FileLock& each) { return each.first > wanted.first; }),
                 wanted);
  return after;
}

// Whether the process that is in the way waits, perhaps through others, for this one.
bool would_deadlock(const inode& node, const FileLock& wanted) {
  std::optional<FileLock> obstacle = find_conflict(node, wanted);
  for (size_t steps = waiting.size(); obstacle && steps; --steps) {
    const auto next = waiting.find(obstacle->owner);
    if (next == waiting.end()) return false;
    obstacle = find_conflict(*next->second.first, next->second.second);
    if (obstacle && obstacle->owner == wanted.owner) return true;
  }
  return false;
}

// As on Linux, only the locks of processes are checked: any task could drop an open file's.
int wait_for_lock(const inode& node, const FileLock& wanted) {
  const bool is_checked = !wanted.from_flock && wanted.pid > 0;
  if (is_checked && would_deadlock(node, wanted)) return -EDEADLK;
  const auto entry = waiting.insert({is_checked ? wanted.owner : nullptr, {&node, wanted}});
  const int error = wait_interruptibly(lock_changed, [&] { return !find_conflict(node, wanted); });
  waiting.erase(entry);
  return error;
}

void tidy_and_wake(const inode& node) {
  if (locks[&node].empty()) locks.erase(&node);
  wake_up_all(&lock_changed);
}

}  // namespace

std::optional<FileLock> find_conflict(const inode& node, const FileLock& wanted) {
  const auto held = locks.find(&node);
  if (held == locks.end() || wanted.type == FileLock::kUnlocked) return std::nullopt;
  for (const FileLock& each : held->second) {
    if (each.owner != wanted.owner && each.from_flock == wanted.from_flock &&
        overlap(each, wanted) &&
        (each.type == FileLock::kExclusive || wanted.type == FileLock::kExclusive))
      return each;
  }
  return std::nullopt;
}

int change_lock(const inode& node, const FileLock& wanted, bool waits) {
  // Leaving a wait can let another task in, so the last look comes after it.
  while (find_conflict(node, wanted)) {
    if (!waits) return -EAGAIN;
    if (const int error = wait_for_lock(node, wanted)) return error;
  }
  Locks after = with_change(locks[&node], wanted);
  if (after.size() > kMostLocksOnAFile) return -ENOLCK;
  locks[&node] = std::move(after);
  tidy_and_wake(node);
  return 0;
}

void drop_locks(const inode& node, const void* owner) {
  const auto held = locks.find(&node);
  if (held != locks.end() &&
      std::erase_if(held->second, [owner](const FileLock& each) { return each.owner == owner; }))
    tidy_and_wake(node);
}

}  // namespace drydock
