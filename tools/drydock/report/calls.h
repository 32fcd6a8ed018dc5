// Calls that reach a module through a function pointer, and the slot that held the pointer.
#pragma once

#include <functional>
#include <span>

#include "tools/drydock/report/debug_info.h"

namespace drydock {

// All the calls of one function from one place.
struct Call {
  std::string caller;
  std::string caller_place;  // Empty if that is the kernel.
  std::string slot;          // Such as "net_device_ops.ndo_open". Empty if none was found.
  std::string table;         // The variable that has the slot, if it is in one.
  std::string function;
  std::string place;
  std::string module;
  uint64_t count = 0;
};

// Its hooks stay in the modules, so there is only one, and it is never destroyed.
class CallWatcher {
 public:
  CallWatcher(DebugInfo& info, std::function<void(const Call&)> on_call);

  void hook(const ModuleInfo& module);
  // For when a module goes, since the next may take its addresses.
  void forget_addresses() { known_.clear(); }
  void entered(uintptr_t function, uintptr_t return_address, std::span<const uintptr_t> arguments);

  const std::deque<Call>& calls() const { return calls_; }

 private:
  Call* identify(uintptr_t function, uintptr_t return_address,
                 std::span<const uintptr_t> arguments);

  DebugInfo& info_;
  std::function<void(const Call&)> on_call_;
  std::deque<Call> calls_;
  std::map<std::pair<uintptr_t, uintptr_t>, Call*> known_;  // Null for a direct call.
};

}  // namespace drydock
