// The wires between blocks: interrupt lines and clocks.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace drydock::soc {

// A device's interrupt output, or its request for DMA.
class IrqLine {
 public:
  IrqLine() = default;  // Connected to nothing.
  explicit IrqLine(std::function<void(bool)> on_change) : on_change_(std::move(on_change)) {}

  void set(bool asserted) {
    if (asserted == asserted_) return;
    asserted_ = asserted;
    if (on_change_) on_change_(asserted);
  }

 private:
  std::function<void(bool)> on_change_;
  bool asserted_ = false;
};

// What the model of an `interrupt-controller` node implements.
class InterruptController {
 public:
  virtual ~InterruptController() = default;
  // The input that one entry of `interrupts` names. Throws std::out_of_range if there is none.
  virtual IrqLine input(std::span<const uint32_t> specifier) = 0;
};

// What the model of a node with `#dma-cells` implements.
class DmaController {
 public:
  virtual ~DmaController() = default;
  // The request input that one entry of `dmas` names. Throws std::out_of_range if there is none.
  virtual IrqLine request_input(std::span<const uint32_t> specifier) = 0;
};

class ClockSignal {
 public:
  explicit ClockSignal(uint32_t hertz) : hertz_(hertz) {}

  uint32_t hertz() const { return hertz_; }
  bool running() const { return running_; }
  void set_running(bool running) {
    if (running == running_) return;
    running_ = running;
    for (const auto& listener : listeners_) listener();
  }
  // Runs whenever the clock stops or starts.
  void on_change(std::function<void()> listener) { listeners_.push_back(std::move(listener)); }

 private:
  uint32_t hertz_;
  bool running_ = true;
  std::vector<std::function<void()>> listeners_;
};

// What the model of a node with `#clock-cells` implements.
class ClockProvider {
 public:
  virtual ~ClockProvider() = default;
  // The output that one entry of `clocks` names. Throws std::out_of_range if there is none.
  virtual ClockSignal& output(std::span<const uint32_t> specifier) = 0;
};

}  // namespace drydock::soc
