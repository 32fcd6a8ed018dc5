// The console as a terminal: lines, echo, the signal keys and job control.
#pragma once

#include <string_view>

#include "linux/fs.h"

namespace drydock {

// What is at the other end. It turns newlines into what its screen needs.
class TerminalLine {
 public:
  virtual ~TerminalLine() = default;
  virtual bool write(std::string_view bytes) = 0;
  // A program wants input, so type_on_terminal() is to be called for each key from now on.
  virtual void listen() = 0;
  virtual winsize size() = 0;
};

// Makes /dev/tty and /dev/console, with the caller's process group in the foreground.
void init_terminal(TerminalLine& line);
// Any context.
void type_on_terminal(char key);
// Undoes what programs have done to it, and gives the foreground back to the caller.
void reset_terminal();

}  // namespace drydock
