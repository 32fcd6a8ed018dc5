// poll() and select().
#include <bitset>

#include "fs/calls/arguments.h"
#include "linux/poll.h"

namespace drydock {
namespace {

struct PollEntry {
  int fd;
  u16 events, ready;
};

long poll_call(PollEntry* entries, unsigned count, std::optional<Time> timeout) {
  if (count > NR_OPEN_DEFAULT) return -EINVAL;
  std::vector<PollRequest> requests;
  for (unsigned i = 0; i < count; ++i) {
    const auto entry = read_user<PollEntry>(entries + i);
    requests.push_back({entry.fd, entry.events});
  }
  const int ready = sys_poll(requests, timeout);
  for (unsigned i = 0; i < count; ++i) write_user<u16>(&entries[i].ready, requests[i].ready);
  return restart_unless_handled(ready);
}

// Calls wait(timeout), and writes back the time that is left.
template <class Wait>
long with_timeout(void* timespec, Time unit, Wait wait) {
  if (!timespec) return wait(std::nullopt);
  const Time timeout = UserFields(timespec).get_time(unit);
  const Time deadline = now() + timeout;
  const long result = wait(timeout);
  if (timeout != Time{}) UserFields(timespec).put_time(std::max(deadline - now(), Time{}), unit);
  return result;
}

long ppoll_call(PollEntry* entries, unsigned count, void* timespec, const void* mask, size_t size) {
  wait_with_mask(mask, size);
  return with_timeout(timespec, 1ns, [=](std::optional<Time> timeout) {
    return poll_call(entries, count, timeout);
  });
}

long select_call(int count, const std::array<void*, 3>& sets, std::optional<Time> timeout) {
  constexpr std::array<__poll_t, 3> kEvents{EPOLLIN | EPOLLRDNORM | EPOLLHUP | EPOLLERR,
                                            EPOLLOUT | EPOLLWRNORM | EPOLLERR, EPOLLPRI};
  if (count < 0) return -EINVAL;
  count = std::min(count, NR_OPEN_DEFAULT);
  const size_t size = ALIGN(DIV_ROUND_UP(count, 8), long_size());
  std::array<std::bitset<NR_OPEN_DEFAULT>, 3> bits;
  for (size_t set = 0; set < sets.size(); ++set) {
    if (sets[set]) read_user(&bits[set], sets[set], size);
  }
  std::vector<PollRequest> requests;
  for (int fd = 0; fd < count; ++fd) {
    const __poll_t events = (bits[0][fd] ? kEvents[0] : 0) | (bits[1][fd] ? kEvents[1] : 0) |
                            (bits[2][fd] ? kEvents[2] : 0);
    if (events) requests.push_back({Descriptor(fd).fd, events});
  }
  checked(restart_unless_handled(sys_poll(requests, timeout)));
  long ready = 0;
  for (size_t set = 0; set < sets.size(); ++set) {
    std::bitset<NR_OPEN_DEFAULT> found;
    for (const PollRequest& each : requests)
      found[each.fd] = bits[set][each.fd] && each.ready & kEvents[set];
    if (sets[set]) write_user(sets[set], &found, size);
    ready += static_cast<long>(found.count());
  }
  return ready;
}

long old_select_call(int count, void* reads, void* writes, void* others, void* timeval) {
  return with_timeout(timeval, 1us, [=](std::optional<Time> timeout) {
    return select_call(count, {reads, writes, others}, timeout);
  });
}

long pselect_call(int count, void* reads, void* writes, void* others, void* timespec,
                  const void* mask) {
  if (UserFields fields(mask); mask) {
    const void* set = fields.get_pointer();
    wait_with_mask(set, fields.get_ulong());
  }
  return with_timeout(timespec, 1ns, [=](std::optional<Time> timeout) {
    return select_call(count, {reads, writes, others}, timeout);
  });
}

std::vector<SystemCall> calls() {
  return {
      {"poll", 168, kNoNumber,
       +[](PollEntry* entries, unsigned count, int ms) {
         return poll_call(entries, count, timeout_in_ms(ms));
       }},
      {"ppoll", 336, 73, ppoll_call},
      {"ppoll_time64", 414, kNoNumber, ppoll_call},
      {"_newselect", 142, kNoNumber, old_select_call},
      {"pselect6", 335, 72, pselect_call},
      {"pselect6_time64", 413, kNoNumber, pselect_call},
  };
}

const SystemCalls kCalls(calls);

}  // namespace
}  // namespace drydock
