// A trace of system calls, in the manner of strace.
#pragma once

#include "kernel/user/calls.h"

namespace drydock {

// If this is set, it is given a line for each call, as that returns.
inline std::function<void(const std::string&)> call_trace;

class CallTrace {
 public:
  // `call` is null if the number is unknown.
  CallTrace(const SystemCall* call, u32 number);
  // `following` is the next register.
  void add(CallArguments::Kind kind, unsigned long value, unsigned long following);
  void finish(long result);

 private:
  std::string name_;
  std::string_view notation_;
  std::vector<std::string> arguments_;
  std::optional<std::pair<size_t, unsigned long>> output_;  // Which argument, and its address.
};

}  // namespace drydock
