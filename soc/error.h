#pragma once

#include <stdexcept>
#include <string>

namespace drydock {

// The user gave us something unusable. The message names the cause, and the program exits 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// For a catch block.
inline std::string text_of_exception() {
  try {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "something that is not a std::exception";
  }
}

}  // namespace drydock
