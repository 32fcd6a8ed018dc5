#pragma once

#include <stdexcept>

namespace drydock {

enum ExitStatus : int { kSuccess = 0, kFailure = 1, kBadInput = 2, kFindings = 3 };

// The user's build or module failed, and the details have been printed. The program exits 1.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace drydock
