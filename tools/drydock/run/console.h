// The board's console, which is the host's standard output and standard error.
#pragma once

namespace drydock {

// Opens descriptors 0, 1 and 2 of a process that has none. The first is always at its end.
void open_console();

// Reads lines from the host's standard input and runs them, until `exit` or the end of the input.
// Virtual time stands still at the prompt. Gives the last status.
int converse();

}  // namespace drydock
