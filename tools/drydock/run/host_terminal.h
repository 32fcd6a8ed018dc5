#pragma once

#include <termios.h>

#include <cstdio>
#include <optional>

#include "fs/devices/terminal.h"
#include "soc/clock.h"
#include "tools/drydock/host/files.h"

namespace drydock {

// Flushes, so that the bytes keep their place among the kernel's messages.

// The host's terminal, at the far end of the board's. While a program listens to it, every key goes
// to the board, and the time for which the CPU is idle passes at the pace of the wall clock.
class HostTerminal : public Terminal {
 public:
  HostTerminal();

  void release();

 private:
  // The host turns newlines into what its screen needs.
  int show(std::string_view bytes) override { return -write_at_once(stdout, bytes); }
  void listen() override;
  winsize size() override;
  void take_keys();

  std::optional<termios> found_;
  soc::Timer next_look_;
};

}  // namespace drydock
