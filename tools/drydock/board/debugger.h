// --gdb, and what gdb's helpers (tools/debugger/drydock.py) need from the program.
#pragma once

namespace drydock {

// Starts this command line again under gdb, without its --gdb. Throws an InputError if it cannot.
[[noreturn]] void restart_under_gdb();

// Gives the helpers a place to stop at each finding.
void serve_debugger();

}  // namespace drydock
