// epoll: sets of files that are watched together.
#include <list>
#include <map>

#include "fs/calls/arguments.h"
#include "linux/poll.h"

namespace drydock {
namespace {

constexpr u32 kOneShot = 1U << 30, kEdgeTriggered = 1U << 31;

// Unlike x86's, it is not packed.
struct Event {
  u32 events;
  u64 data;
};

// It holds no reference to its file, whose last close removes it.
class Watch : poll_table {
 public:
  Watch(file& watched, const Event& event, wait_queue_head_t& to_wake)
      : poll_table{add}, wanted(event), file_(watched), to_wake_(to_wake) {
    poll_file(watched, this);
  }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() {
    for (Wait& wait : waits_) remove_wait_queue(wait.queue, &wait);
  }

  u32 ready() const {
    if (wanted.events == kOneShot || (wanted.events & kEdgeTriggered && !changed)) return 0;
    return poll_file(file_, nullptr) & (wanted.events | EPOLLERR | EPOLLHUP);
  }

  Event wanted;
  bool changed = true;

 private:
  struct Wait : wait_queue_entry {
    wait_queue_head_t* queue;
  };

  static void add(file* /*polled*/, wait_queue_head_t* queue, poll_table* table) {
    auto* self = static_cast<Watch*>(table);
    add_wait_queue(queue, &self->waits_.emplace_back(Wait{{0, self, wake}, queue}));
  }

  static int wake(wait_queue_entry* wait, unsigned /*mode*/, int /*flags*/, void* /*key*/) {
    auto* self = static_cast<Watch*>(wait->private_);
    self->changed = true;
    wake_up_all(&self->to_wake_);
    return 1;
  }

  file& file_;
  wait_queue_head_t& to_wake_;
  std::list<Wait> waits_;
};

struct EpollSet {
  using Key = std::pair<int, const file*>;
  std::map<Key, Watch> watches;
  wait_queue_head_t changed = __WAIT_QUEUE_HEAD_INITIALIZER(changed);

  int resume_at = 0;  // So that a short buffer does not starve the later descriptors.
  // A driver's poll() may sleep, and no watch may go meanwhile.
  mutex lock = __MUTEX_INITIALIZER(lock);

  std::vector<Event> collect(size_t most, bool consume) {
    const MutexLock held(lock);
    std::vector<Event> found;
    auto each = watches.lower_bound({resume_at, nullptr});
    for (size_t left = watches.size(); left-- && found.size() < most; ++each) {
      if (each == watches.end()) each = watches.begin();
      Watch& watch = each->second;
      const u32 events = watch.ready();
      if (!events) continue;
      found.push_back({events, watch.wanted.data});
      if (!consume) continue;
      watch.changed = false;
      if (watch.wanted.events & kOneShot) watch.wanted.events = kOneShot;
      resume_at = found.size() == most ? each->first.first + 1 : 0;
    }
    return found;
  }
};

std::list<EpollSet> sets;

EpollSet& set_of(const file* opened) { return *static_cast<EpollSet*>(opened->private_data); }

const file_operations kEpollOps{
    .poll = [](file* opened, poll_table* table) -> __poll_t {
      poll_wait(opened, &set_of(opened).changed, table);
      return set_of(opened).collect(1, false).empty() ? 0 : EPOLLIN | EPOLLRDNORM;
    },
    .release =
        [](inode*, file* opened) {
          sets.remove_if([opened](const EpollSet& each) { return &each == &set_of(opened); });
          return 0;
        }};

int create_call(unsigned flags) {
  if (flags & ~O_CLOEXEC) return -EINVAL;
  return install_file(open_anonymous(0600, kEpollOps, &sets.emplace_back(), O_RDWR),
                      static_cast<int>(flags));
}

int control_call(const Descriptor& epoll, int operation, const Descriptor& target,
                 const Event* given) {
  enum { kAdd = 1, kRemove, kModify };
  if (!target->f_op->poll) return -EPERM;
  if (epoll->f_op != &kEpollOps || target->f_op == &kEpollOps || operation < kAdd ||
      operation > kModify)
    return -EINVAL;
  const Event event = operation == kRemove ? Event{} : read_user<Event>(given);
  EpollSet& set = set_of(epoll.opened.get());
  const MutexLock held(set.lock);
  const EpollSet::Key key{target.fd, target.opened.get()};
  if (set.watches.contains(key) == (operation == kAdd))
    return operation == kAdd ? -EEXIST : -ENOENT;
  set.watches.erase(key);
  if (operation == kRemove) return 0;
  static_cast<OpenFile&>(*target.opened).watched = true;
  set.watches.try_emplace(key, *target.opened, event, set.changed);
  wake_up_all(&set.changed);
  return 0;
}

long wait_call(const Descriptor& epoll, Event* results, int most, int ms, const void* mask,
               size_t size) {
  if (epoll->f_op != &kEpollOps || most <= 0) return -EINVAL;
  wait_with_mask(mask, size);
  const Time start = now();
  for (std::optional<Time> left = timeout_in_ms(ms);;) {
    const std::vector<Event> found = set_of(epoll.opened.get()).collect(most, true);
    write_user(results, found.data(), found.size() * sizeof(Event));
    if (!found.empty()) return std::ssize(found);
    if (left) left = std::max(start + *timeout_in_ms(ms) - now(), Time{});
    std::array request{PollRequest{epoll.fd, EPOLLIN}};
    if (const int ready = sys_poll(request, left); ready <= 0) return ready;
    if (request[0].ready & EPOLLNVAL) return -EBADF;
  }
}

std::vector<SystemCall> calls() {
  return {
      {"epoll_create", 250, kNoNumber,
       +[](int size) { return size > 0 ? create_call(0) : -EINVAL; }},
      {"epoll_create1", 357, 20, create_call},
      {"epoll_ctl", 251, 21, control_call},
      {"epoll_wait", 252, kNoNumber,
       +[](const Descriptor& epoll, Event* results, int most, int ms) {
         return wait_call(epoll, results, most, ms, nullptr, 0);
       }},
      {"epoll_pwait", 346, 22, wait_call},

  };
}

const SystemCalls kCalls(calls);

}  // namespace

void remove_from_epoll_sets(const file& closing) {
  for (EpollSet& set : sets) {
    const MutexLock held(set.lock);
    std::erase_if(set.watches, [&](const auto& each) { return each.first.second == &closing; });
  }
}

}  // namespace drydock
