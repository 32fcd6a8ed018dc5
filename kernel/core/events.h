// What the kernel tells its checkers and sweeps, which it does not otherwise know of:
//
//   notify(event::Unbound{&dev});
//
// An observer runs on the stack of whatever caused the event, and takes no virtual time. An event
// that nobody observes costs one test.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace drydock {

struct device;
struct module;
struct sk_buff;

template <class Event>
inline std::array<void (*)(Event&), 6> observers{};  // Ends at the first null.

template <class Event>
void observe(void (*observer)(Event&)) {
  size_t used = 0;
  while (observers<Event>.at(used + 1) || observers<Event>[used]) ++used;
  observers<Event>[used] = observer;
}

// Gives the event back, since some have a field for the observers' answer.
template <class Event>
[[gnu::always_inline]] inline Event notify(const Event event) {
  const auto& all = observers<Event>;
  if (!all[0]) return event;
  Event told = event;  // Only now need it be in memory.
  // Some hosts guess only that an indirect call goes where it last did, so each gets its own.
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; ++i) {
    if (!all[i]) return told;
    all[i](told);
  }
  for (size_t i = 4; all[i]; ++i) [[unlikely]]
    all[i](told);
  return told;
}

namespace event {

// Mapped, and about to run its init function.
struct ModuleLoading {
  const module* self;
};
// It has exited, or failed to initialise, and is about to be unmapped.
struct ModuleUnloading {
  const module* self;
};

// A probe or an open is about to be called, which must undo its work if it fails.
struct SetUpBegins {
  const device* dev;
};
// After a failed probe, this follows the release of the device's managed resources.
struct SetUpEnded {
  enum Step : uint8_t { kProbe, kOpen };
  const device* dev;
  Step step;
  int error;
};
// The driver has been removed, and the device's managed resources released.
struct Unbound {
  const device* dev;
};

// Something other than memory that must be given back, and that `key` stands for until then.
struct Acquired {
  enum Type : uint8_t { kRegistration, kInterrupt, kRegisters, kSupply, kThread };
  Type type;
  const void* key;
  const char* what;             // A literal, such as "a registered driver".
  const device* dev = nullptr;  // If it is not the one being set up.
  const void* code = nullptr;   // A thread's function, or what an interrupt's handler is given.
};
struct Released {
  const void* key;
  const device* dev = nullptr;
};

struct Referenced {
  const void* object;
  int change;
  const char* what;  // A literal, such as "a device".
};

// A call that can fail on real hardware is about to be made.
struct Attempt {
  const char* what;  // A literal, such as "an allocation".
  bool fails = false;
};

// A driver has given a packet to the stack, or the stack is about to give one to a driver.
struct PacketReceived {
  const sk_buff* skb;
};
struct PacketTransmitting {
  const sk_buff* skb;
  const void* transmit;  // The driver's function.
};

}  // namespace event

// Goes before the first side effect of a call that can fail.
inline bool should_fail(const char* what) { return notify(event::Attempt{what}).fails; }

}  // namespace drydock
