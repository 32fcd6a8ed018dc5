#pragma once

#include <cstdint>
#include <functional>

namespace drydock::soc {

// What the model of a UART implements for the terminal on its line.
class SerialPort {
 public:
  virtual ~SerialPort() = default;
  // `terminal` gets each character as its stop bit ends.
  virtual void attach_terminal(std::function<void(uint8_t)> terminal) = 0;
  // A character from the terminal.
  virtual void type(uint8_t character) = 0;
};

}  // namespace drydock::soc
