// The LM75 temperature sensor. Its pointer chooses a whole register, and stays where it is.
#include <algorithm>
#include <array>

#include "soc/controls.h"
#include "soc/i2c.h"

namespace drydock::soc {
namespace {

class Lm75 : public Device, public I2cTarget {
 public:
  explicit Lm75(const Node& node) : Device(node) { convert(); }

  bool addressed(bool for_reading) override {
    expects_pointer_ = !for_reading;
    position_ = 0;
    if (for_reading && in_interrupt_mode()) os_.set(false);
    return true;
  }

  bool take_byte(uint8_t byte) override {
    if (std::exchange(expects_pointer_, false)) {
      pointer_ = byte & 3;
      return true;
    }
    const bool high = position_++ % 2 == 0;
    int16_t& chosen = registers_.at(pointer_);
    if (pointer_ == kConfiguration) {
      if (high) chosen = static_cast<int16_t>(byte * 0x101);
    } else if (pointer_ != kTemperature) {
      chosen = static_cast<int16_t>(high ? byte << 8 : (chosen & 0xff00) | (byte & 0x80));
    }
    convert();
    return true;
  }

  uint8_t give_byte() override { return registers_.at(pointer_) >> (position_++ % 2 ? 0 : 8); }

 private:
  enum Pointer : uint8_t { kTemperature, kConfiguration, kHysteresis, kOvertemperature };

  bool is_shut_down() const { return registers_[kConfiguration] & 1; }
  bool in_interrupt_mode() const { return registers_[kConfiguration] & 2; }

  // Nine bits, in halves of a degree, at the top of the register.
  void convert() {
    if (is_shut_down()) return;
    const int64_t above_least = std::clamp<int64_t>(millidegrees_.get(), -55000, 125000) + 55000;
    const auto reading = static_cast<int16_t>((above_least / 500 - 110) * 128);
    registers_[kTemperature] = reading;
    const bool hot =
        hot_ ? reading >= registers_[kHysteresis] : reading > registers_[kOvertemperature];
    if (std::exchange(hot_, hot) != hot) os_.set(hot || in_interrupt_mode());
  }

  std::array<int16_t, 4> registers_{0, 0, 75 << 8, 80 << 8};
  Value millidegrees_{this, "millidegrees", 25000, [this] { convert(); }};
  IrqLine os_ = interrupt(0);
  uint8_t pointer_ = kTemperature;
  unsigned position_ = 0;
  bool expects_pointer_ = false;
  bool hot_ = false;
};

const Model<Lm75> kModel("national,lm75");

}  // namespace
}  // namespace drydock::soc
