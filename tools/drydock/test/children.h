// A process can boot only once, and a driver can end it, so each test has one of its own.
#pragma once

#include <functional>
#include <span>

#include "tools/drydock/host/process.h"

namespace drydock {

// A message from a child to its parent. The first field says of what kind.
using Record = std::vector<std::string>;

struct ChildResult : ProcessResult {
  std::vector<Record> records;
};

// For a child. The parent gets it however the child ends.
void send(const Record& record);

// Runs each job in a fork, at most `parallel` at once. A job gives its exit status or throws.
std::vector<ChildResult> run_in_children(std::span<const std::function<int()>> jobs,
                                         size_t parallel);

}  // namespace drydock
