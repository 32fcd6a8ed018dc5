// Finds deadlocks that have not happened, from the order and the contexts in which locks are taken.
//
// All locks that one line initialises are one class, and each static lock is its own. Locks that
// the kernel initialises for itself have none: it nests those of parent and child devices both
// ways.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <map>

#include "kernel/check/checkers.h"
#include "kernel/core/callback_events.h"
#include "kernel/locking/events.h"
#include "kernel/mm/events.h"

#include "linux/spinlock.h"

namespace drydock {
namespace {

using Class = uint16_t;

constexpr Class kUnwatched = __LOCK_CLASS_UNASSIGNED + 1;

enum Level : uint8_t { kHard, kSoft };
constexpr std::array kLevelNames{"hard", "soft"};

struct Order {
  Site first;
  Site second;
};

struct LockClass {
  std::array<Site, 2> in_interrupt;   // By Level.
  std::array<Site, 2> interruptible;  // Held with that level enabled.
  std::map<Class, Order> then;        // Those taken while this one was held.
  unsigned contexts_seen = 0;
};

struct Held {
  const Class* lock;
  Class lock_class;
  const task_struct* task;
  const void* interrupt;
  Site site;

  bool is_mine() const { return task == cpu.current && interrupt == cpu.interrupt_frame; }
};

std::vector<LockClass> classes(kUnwatched + 1);
std::map<const void*, Class> class_of_key;
std::vector<Class> spare_classes;
std::vector<Held> held;

Class class_for(const void* key) {
  if (const auto known = class_of_key.find(key); known != class_of_key.end()) return known->second;
  if (spare_classes.empty()) {
    if (classes.size() > UINT16_MAX) return kUnwatched;
    spare_classes.push_back(classes.size());
    classes.emplace_back();
  }
  const Class added = class_of_key[key] = spare_classes.back();
  spare_classes.pop_back();
  return added;
}

void forget(Class gone) {
  classes[gone] = {};
  for (LockClass& each : classes) each.then.erase(gone);
  spare_classes.push_back(gone);
}

bool is_lock_call(const Site& site) {
  const std::string_view name = site.function_called();
  return name.starts_with("spin_") || name.starts_with("_spin_") || name.starts_with("mutex_");
}

void on_initialised(event::LockInitialised& e) {
  const Site site = calling_site();
  *e.lock_class = is_lock_call(site) ? class_for(site.inner) : kUnwatched;
}

Class first_use(const Class* lock) {
  dl_find_object image{};
  if (!_dl_find_object(const_cast<Class*>(lock), &image)) return class_for(lock);
  if (*lock != __LOCK_CLASS_UNASSIGNED && is_lock_call(calling_site()))
    report(Kind::kLockMisuse, "takes a lock that has not been initialised");
  return kUnwatched;
}

// The first step of a chain of orders that leads from one class to the other.
const Order* path(Class from, Class to, std::vector<bool>& visited) {
  visited[from] = true;
  for (const auto& [next, order] : classes[from].then) {
    if (next == to || (!visited[next] && path(next, to, visited))) return &order;
  }
  return nullptr;
}

// An interrupt may spin on `outer` while its holder, on another CPU, waits for `inner`.
void check_safety(const LockClass& outer, const LockClass& inner, const Order* order) {
  for (const Level level : {kHard, kSoft}) {
    if (!outer.in_interrupt[level] || !inner.interruptible[level]) continue;
    return report_at(
        inner.interruptible[level], Kind::kLockIrqUnsafe,
        {{order ? "an interrupt takes another lock here" : "an interrupt takes it here",
          outer.in_interrupt[level]},
         {"this one is taken under that one here", order ? order->second : Site()}},
        "takes a lock with %s interrupts on, though one of them can wait for it",
        kLevelNames[level]);
  }
}

void check_all_safety() {
  for (const LockClass& each : classes) {
    check_safety(each, each, nullptr);
    for (const auto& [next, order] : each.then) check_safety(each, classes[next], &order);
  }
}

void note_context(LockClass& lock, const Site& site, bool waits) {
  const bool hard = cpu.preempt_count & HARDIRQ_MASK;
  const std::array facts{waits && hard, waits && !hard && cpu.preempt_count & SOFTIRQ_OFFSET,
                         cpu.irqs_on, cpu.irqs_on && !in_interrupt_context()};
  const unsigned bits = facts[0] | facts[1] << 1 | facts[2] << 2 | facts[3] << 3;
  if (!(bits & ~lock.contexts_seen) || !site) [[likely]]
    return;
  for (size_t i = 0; i < facts.size(); ++i) {
    Site& first = (i < 2 ? lock.in_interrupt : lock.interruptible)[i % 2];
    if (facts[i] && !first) first = site;
  }
  lock.contexts_seen |= bits;
  check_all_safety();
}

void note_order(const Held& outer, Class inner, const Site& site) {
  if (outer.lock_class == inner ||
      !classes[outer.lock_class].then.try_emplace(inner, Order{outer.site, site}).second)
    return;
  std::vector<bool> visited(classes.size());
  const Order* opposite = path(inner, outer.lock_class, visited);
  if (opposite && (site || outer.site || opposite->first || opposite->second)) {
    report(Kind::kLockOrder,
           {{"the lock that it holds was taken here", outer.site},
            {"the opposite order starts here", opposite->first},
            {"and goes on here", opposite->second}},
           "takes two locks in the opposite order to another path, which can deadlock");
  }
  check_all_safety();
}

void on_locking(event::Locking& e) {
  Class& lock = *e.lock_class;
  if (lock == kUnwatched) return;
  notify(event::Touched{&lock});
  if (lock < kUnwatched || lock >= classes.size()) [[unlikely]] {
    lock = first_use(&lock);
    if (lock == kUnwatched) return;
  }
  const Site site = calling_site();
  note_context(classes[lock], site, e.waits);
  for (const Held& outer : held) {
    if (e.waits && outer.is_mine()) note_order(outer, lock, site);
  }
  held.push_back({&lock, lock, cpu.current, cpu.interrupt_frame, site});
}

void on_unlocked(event::Unlocked& e) {
  if (*e.lock_class == kUnwatched) return;
  const auto found = std::ranges::find_if(held, [&](const Held& each) {
    return each.lock == e.lock_class && each.task == cpu.current;
  });
  if (found != held.end()) held.erase(found);
}

void check_none_held(const char* whose, const module* by = nullptr) {
  for (const Held& each : held) {
    if (each.is_mine() && each.site && (!by || each.site.is_in(by)))
      report_at(each.site, Kind::kLockMisuse, {}, "this lock is still held when %s", whose);
  }
}

}  // namespace

void watch_locks() {
  observe(on_initialised);
  observe(on_locking);
  observe(on_unlocked);
  observe<event::CallbackReturned>(
      [](auto&) { check_none_held("the driver returns to the kernel"); });
  observe<event::ModuleUnloading>([](event::ModuleUnloading& e) {
    check_none_held("the module is unloaded", e.self);
    // Another module may come to have the same addresses.
    std::erase_if(class_of_key, [&](const auto& entry) {
      if (!Site::of(entry.first).is_in(e.self)) return false;
      forget(entry.second);
      return true;
    });
  });
}

}  // namespace drydock
