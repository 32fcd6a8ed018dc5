// GPIO pins, and the parts on the board that are wired to them.
#pragma once

#include "soc/device.h"

namespace drydock::soc {

// The wire at a pin. The controller's output wins over a part's, and that over a resistor.
class Pin {
 public:
  enum Source : uint8_t { kController, kPart, kResistor };

  bool level() const { return level_; }
  // With no level, the source lets go. A wire that nothing holds is low.
  void drive(Source source, std::optional<bool> level);
  // Whether the controller and a part are driving it in opposite directions.
  bool is_contended() const;
  void on_change(std::function<void()> listener) { listeners_.push_back(std::move(listener)); }

 private:
  std::optional<bool> drives_[3];
  bool level_ = false;
  std::vector<std::function<void()>> listeners_;
};

// What the model of a `gpio-controller` node implements.
class GpioController {
 public:
  virtual ~GpioController() = default;
  // Throws std::out_of_range if there is none.
  virtual Pin& pin(uint32_t number) = 0;
};

// A part's connection to a pin, with the polarity that the device tree gives it.
class GpioLine {
 public:
  // An entry of a property such as "reset-gpios". Empty if there is none, or its controller has no
  // model.
  static std::optional<GpioLine> find(const Node& node, const char* property, size_t index = 0);

  GpioLine(Pin& pin, bool active_low) : pin_(&pin), active_low_(active_low) {}

  bool active() const { return pin_->level() != active_low_; }
  void drive(bool active) { pin_->drive(Pin::kPart, active != active_low_); }
  void release() { pin_->drive(Pin::kPart, std::nullopt); }
  // Fits the resistor that holds it while nothing drives it.
  void pull(bool active) { pin_->drive(Pin::kResistor, active != active_low_); }
  void on_change(std::function<void()> listener) { pin_->on_change(std::move(listener)); }

 private:
  Pin* pin_;
  bool active_low_;
};

}  // namespace drydock::soc
