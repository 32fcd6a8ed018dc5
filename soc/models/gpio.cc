// A bank of 32 GPIO pins.
#include "soc/gpio.h"

#include <array>

#include "dt-bindings/interrupt-controller/irq.h"
#include "soc/controls.h"
#include "soc/log.h"

namespace drydock::soc {
namespace {

class GpioBank : public Device, public GpioController, public InterruptController {
 public:
  explicit GpioBank(const Node& node) : Device(node) {
    set_bus_clock(clock_input());
    set_narrowest_access(Width::k32);
    dr_.on_write([this](uint32_t bits) {
      latch_ = bits;
      drive_pins();
    });
    // An input's bit reads as its pad, though what was written to it is kept.
    dr_.on_read([this] { dr_.set((latch_ & gdir_.value()) | (psr_.value() & ~gdir_.value())); });
    gdir_.on_write([this](uint32_t) { drive_pins(); });
    for (Register* each : {&icr1_, &icr2_, &imr_, &isr_, &edge_sel_})
      each->on_write([this](uint32_t) { update_interrupts(); });
    update_interrupts();
  }

  Pin& pin(uint32_t number) override {
    Pin& found = pins_.at(number);
    if (!(watched_ >> number & 1)) found.on_change([this, number] { sense(number); });
    watched_ |= 1U << number;
    return found;
  }

  // For a part whose interrupt output goes to a pin.
  IrqLine input(std::span<const uint32_t> specifier) override {
    if (specifier.size() != 2) throw std::out_of_range("GPIO interrupt");
    GpioLine line(pin(specifier[0]),
                  specifier[1] == IRQ_TYPE_LEVEL_LOW || specifier[1] == IRQ_TYPE_EDGE_FALLING);
    line.pull(false);
    return IrqLine([line](bool asserted) mutable { asserted ? line.drive(true) : line.release(); });
  }

 private:
  static constexpr uint32_t kPins = 32;
  enum Trigger : uint8_t { kLow, kHigh, kRising, kFalling };

  Trigger trigger(uint32_t number) const {
    return static_cast<Trigger>((number < 16 ? icr1_ : icr2_).value() >> number % 16 * 2 & 3);
  }

  void drive_pins() {
    for (uint32_t number = 0; number < kPins; ++number) {
      const bool is_output = gdir_.value() >> number & 1;
      if (!is_output && !(watched_ >> number & 1)) continue;
      pin(number).drive(Pin::kController,
                        is_output ? std::optional<bool>(latch_ >> number & 1) : std::nullopt);
      if (pins_[number].is_contended())
        driver_did_wrong("drives pin " + std::to_string(number) + " against the part on it");
    }
  }

  void pull_pins() {
    const auto wanted = static_cast<uint32_t>(pulled_up_.get());
    const uint32_t changed = wanted ^ std::exchange(resistors_, wanted);
    for (uint32_t number = 0; number < kPins; ++number) {
      if (changed >> number & 1) pin(number).drive(Pin::kResistor, wanted >> number & 1);
    }
  }

  void sense(uint32_t number) {
    const uint32_t bit = 1U << number;
    const bool high = pins_[number].level();
    pads_.set(high ? psr_.value() | bit : psr_.value() & ~bit);
    if (edge_sel_.value() & bit || trigger(number) == (high ? kRising : kFalling))
      events_.set(isr_.value() | bit);
    update_interrupts();
  }

  // A level sets its status bit again as soon as that is cleared.
  void update_interrupts() {
    for (uint32_t number = 0; number < kPins; ++number) {
      if (!(edge_sel_.value() >> number & 1) &&
          trigger(number) == (pins_[number].level() ? kHigh : kLow))
        events_.set(isr_.value() | 1U << number);
    }
    const uint32_t pending = isr_.value() & imr_.value();
    low_irq_.set(pending & 0xffff);
    high_irq_.set(pending >> 16);
  }

  Register dr_{this, 0x00, "DR"};
  Register gdir_{this, 0x04, "GDIR"};
  Register psr_{this, 0x08, "PSR"};
  Field<31, 0> pads_{psr_, "PSR", Access::kReadOnly};
  Register icr1_{this, 0x0c, "ICR1"};
  Register icr2_{this, 0x10, "ICR2"};
  Register imr_{this, 0x14, "IMR"};
  Register isr_{this, 0x18, "ISR"};
  Field<31, 0> events_{isr_, "ISR", Access::kWriteOneToClear};
  Register edge_sel_{this, 0x1c, "EDGE_SEL"};

  IrqLine low_irq_ = interrupt(0);
  IrqLine high_irq_ = interrupt(1);
  Value levels_{this, "levels", [this] { return psr_.value(); }};
  Value pulled_up_{this, "pulled_up", 0, [this] { pull_pins(); }};
  std::array<Pin, kPins> pins_;
  uint32_t watched_ = 0;  // The pins that have come into use.
  uint32_t resistors_ = 0;
  uint32_t latch_ = 0;
};

const Model<GpioBank> kBank("fsl,imx35-gpio");
}  // namespace
}  // namespace drydock::soc
