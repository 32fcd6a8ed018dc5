#include "tools/drydock/board/debugger.h"

#include <unistd.h>

#include "kernel/core/cpu.h"
#include "kernel/core/trace_events.h"
#include "kernel/sched/thread.h"
#include "linux/sched.h"
#include "linux/skbuff.h"
#include "tools/drydock/this_process.h"

// This file has full debug information, so that the helpers can find the types through these.
extern "C" {
[[gnu::used]] struct {
  drydock::task_struct* first_task = &drydock::init_task;
  drydock::task_struct** running = &drydock::cpu.current;
  const drydock::sk_buff* skb = nullptr;
  const drydock::skb_shared_info* shared_info = nullptr;
} static const drydock_kernel;

[[gnu::noipa]] static void drydock_finding(drydock::event::Found& /*e*/) {}
}

namespace drydock {

void restart_under_gdb() {
  Arguments own = own_arguments();
  own[0] = own_program();
  std::erase(own, "--gdb");
  Arguments words = Arguments{"gdb", "--quiet",     "--command", data_folder() / "gdb.py",
                              "-ex", "drydock-run", "--args"} +
                    own;
  std::vector<char*> arguments;
  for (std::string& each : words) arguments.push_back(each.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  throw_file_error("gdb");
}

void serve_debugger() { observe(drydock_finding); }

}  // namespace drydock
