// The board's console, which is the host's standard streams.
#pragma once

namespace drydock {

// Opens descriptors 0, 1 and 2 of a process that has none. With `takes_input` they are a terminal
// if the host's are. Without it, the first is always at its end.
void open_console(bool takes_input);
// Leaves the host's terminal as it was found.
void close_console();
struct ConsoleGuard {
  ~ConsoleGuard() { close_console(); }
};

// Reads lines from the host's standard input and runs them, until `exit` or the end of the input.
// Virtual time stands still at the prompt. Gives the last status.
int converse();

}  // namespace drydock
