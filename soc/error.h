#pragma once

#include <stdexcept>

namespace drydock {

// The user gave us something unusable. The message names the cause, and the program exits 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace drydock
