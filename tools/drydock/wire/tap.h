// Joins the wire to a TAP device of the host, and holds virtual time back to the wall clock.
#pragma once

#include "tools/drydock/wire/link.h"

namespace drydock {

class Tap {
 public:
  // Makes the device if there is none of this name. Throws an InputError if that is not allowed.
  explicit Tap(const std::string& name);
  Tap(const Tap&) = delete;
  Tap& operator=(const Tap&) = delete;
  ~Tap();

  void attach(Link& link);

 private:
  using WallClock = std::chrono::steady_clock;

  void poll();

  int fd_ = -1;
  bool is_gone_ = false;
  Link* link_ = nullptr;
  std::optional<soc::Timer> poll_;
  WallClock::time_point power_on_;
};

}  // namespace drydock
