// The LEDs and buttons that a board wires to GPIO pins.
#include <deque>

#include "soc/controls.h"
#include "soc/gpio.h"
#include "soc/log.h"

namespace drydock::soc {
namespace {

// Each child that has a pin is one part, which rests inactive and has one value.
class PartsOnPins : public Device {
 public:
  using Device::Device;

  void connect() override {
    for (const Node& child : node().children()) {
      std::optional<GpioLine> line = GpioLine::find(child, "gpios");
      if (!line) continue;
      line->pull(false);
      add(std::string(child.name()), *line);
    }
  }

 protected:
  virtual void add(const std::string& name, GpioLine line) = 0;

  std::deque<Value> values_;
};

// The value is 1 while the LED is lit.
class Leds : public PartsOnPins {
  using PartsOnPins::PartsOnPins;

  void add(const std::string& name, GpioLine line) override {
    line.on_change([this, name, line] {
      log(Severity::kDebug, clock().now(), "(" + name + (line.active() ? ") lit" : ") dark"));
    });
    values_.emplace_back(this, name, [line] { return line.active(); });
  }
};

// The button is held down while its value is not 0.
class Buttons : public PartsOnPins {
  using PartsOnPins::PartsOnPins;

  void add(const std::string& name, GpioLine line) override {
    values_.emplace_back(this, name, 0, [this, index = values_.size(), line]() mutable {
      values_[index].get() ? line.drive(true) : line.release();
    });
  }
};

const Model<Leds> kLeds("gpio-leds");
const Model<Buttons> kButtons("gpio-keys");
const Model<Buttons> kPolledButtons("gpio-keys-polled");

}  // namespace
}  // namespace drydock::soc
