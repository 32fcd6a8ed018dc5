// Runs the host's tools. No shell comes between, so an argument is only ever text.
#pragma once

#include <string>
#include <vector>

namespace drydock {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

struct ProcessResult {
  int status = 0;  // As a shell would give it.
  std::string output;
  std::string errors;

  bool ok() const { return status == 0; }
};

// What a shell would make of wait()'s status.
int shell_status(int wait_status);

// Runs in the C locale, in `folder` if that is given. Throws an InputError if it cannot start.
// Safe to call from several threads.
ProcessResult run_process(const Arguments& arguments, const std::string& folder = {});

}  // namespace drydock
