#pragma once

#include <termios.h>

#include <cstdio>
#include <optional>

#include "fs/devices/terminal.h"
#include "soc/clock.h"

namespace drydock {

// Flushes, so that the bytes keep their place among the kernel's messages.
inline bool write_at_once(FILE* stream, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && !std::fflush(stream);
}

// The host's terminal, at the far end of the board's. While a program listens to it, every key goes
// to the board, and the time for which the CPU is idle passes at the pace of the wall clock.
class HostTerminal : public TerminalLine {
 public:
  HostTerminal();

  bool write(std::string_view bytes) override { return write_at_once(stdout, bytes); }
  void listen() override;
  winsize size() override;
  void release();

 private:
  void take_keys();

  std::optional<termios> found_;
  soc::Timer next_look_;
};

}  // namespace drydock
