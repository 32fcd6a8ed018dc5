// The i.MX general purpose timer: a 32-bit up-counter with three compare channels.
#include <algorithm>
#include <array>

#include "soc/device.h"

namespace drydock::soc {
namespace {

constexpr uint64_t kFullTurn = uint64_t{1} << 32;
constexpr uint32_t kCrystalHertz = 24'000'000;
constexpr uint32_t kSlowClockHertz = 32'768;

enum ClockSource : uint8_t { kPeripheral = 1, kHighFrequency = 2, kSlow = 4, kCrystal = 5 };

class Gpt : public Device {
 public:
  explicit Gpt(const Node& node) : Device(node) {
    set_bus_clock(ipg_);
    set_narrowest_access(Width::k32);
    per_.on_change([this] { reconfigure(); });
    cr_.on_write([this](uint32_t) { control(); });
    pr_.on_write([this](uint32_t) { reconfigure(); });
    sr_.on_write([this](uint32_t) { update_interrupt(); });
    ir_.on_write([this](uint32_t) { update_interrupt(); });
    for (Register& compare : ocr_) {
      compare.on_write([this, first = &compare == ocr_.data()](uint32_t) {
        if (first && !frr_) restart_count();
        schedule();
      });
    }
    cnt_.on_read([this] { count_.set(count()); });
  }

 private:
  uint32_t source_hertz() const {
    switch (clksrc_.get()) {
      case kPeripheral: return ipg_.hertz();
      case kHighFrequency: return per_.running() ? per_.hertz() : 0;
      case kSlow: return kSlowClockHertz;
      case kCrystal: return en_24m_ ? kCrystalHertz / (prescaler_24m_.get() + 1) : 0;
      default: return 0;
    }
  }

  uint64_t ticks() const {
    return hertz_ ? cycles_in(clock().now() - epoch_, hertz_) / divider_ : 0;
  }
  uint32_t count() const { return count_at_epoch_ + ticks(); }
  void restart_count() { count_at_epoch_ = -ticks(); }

  void control() {
    if (swr_) {
      const uint32_t kept = cr_.value() & (en_.kMask | enmod_.kMask | swr_.kMask);
      reset_registers();
      cr_.set(kept);
    }
    if (swr_ || (en_ && !was_enabled_ && enmod_)) restart_count();
    was_enabled_ = en_.get();
    reconfigure();
    update_interrupt();
  }

  void reconfigure() {
    count_at_epoch_ = count();
    epoch_ = clock().now();
    hertz_ = en_ ? source_hertz() : 0;
    divider_ = prescaler_.get() + 1;
    schedule();
  }

  // Waits for the nearest compare value or the roll-over.
  void schedule() {
    if (!hertz_) return next_match_.cancel();
    const uint32_t now = count();
    uint64_t wait = kFullTurn - now;
    for (const Register& compare : ocr_) {
      const uint32_t ahead = compare.value() - now;
      if (ahead) wait = std::min<uint64_t>(wait, ahead);
    }
    matched_count_ = now + wait;
    next_match_.arm_at(epoch_ + time_of((ticks() + wait) * divider_, hertz_));
  }

  void match() {
    if (matched_count_ == 0) rov_.set();
    for (size_t i = 0; i < ocr_.size(); ++i) {
      if (ocr_[i].value() == matched_count_) of_.set(of_.get() | 1U << i);
    }
    if (!frr_ && ocr_[0].value() == matched_count_) restart_count();
    schedule();
    update_interrupt();
  }

  void update_interrupt() { irq_.set(sr_.value() & ir_.value()); }

  Register cr_{this, 0x00, "CR"};
  Field<0> en_{cr_, "EN"};
  Field<1> enmod_{cr_, "ENMOD"};
  Field<5, 2> low_power_modes_{cr_, "DBG_WAIT_DOZE_STOP"};
  Field<8, 6> clksrc_{cr_, "CLKSRC"};
  Field<9> frr_{cr_, "FRR"};
  Field<10> en_24m_{cr_, "EN_24M"};
  Field<15> swr_{cr_, "SWR", Access::kSelfClearing};
  Register pr_{this, 0x04, "PR"};
  Field<11, 0> prescaler_{pr_, "PRESCALER"};
  Field<15, 12> prescaler_24m_{pr_, "PRESCALER24M"};
  Register sr_{this, 0x08, "SR"};
  Field<2, 0> of_{sr_, "OF", Access::kWriteOneToClear};
  Field<5> rov_{sr_, "ROV", Access::kWriteOneToClear};
  Register ir_{this, 0x0c, "IR"};
  Field<2, 0> ofie_{ir_, "OFIE"};
  Field<5> rovie_{ir_, "ROVIE"};
  std::array<Register, 3> ocr_{
      {{this, 0x10, "OCR1", ~0U}, {this, 0x14, "OCR2", ~0U}, {this, 0x18, "OCR3", ~0U}}};
  Register cnt_{this, 0x24, "CNT"};
  Field<31, 0> count_{cnt_, "COUNT", Access::kReadOnly};

  ClockSignal& ipg_ = clock_input("ipg");
  ClockSignal& per_ = clock_input("per");
  IrqLine irq_ = interrupt(0);
  Timer next_match_{clock(), [this] { match(); }};

  // The count is worked out from the time, not stepped.
  Time epoch_{};
  uint32_t count_at_epoch_ = 0;
  uint32_t hertz_ = 0;
  uint32_t divider_ = 1;
  uint32_t matched_count_ = 0;
  bool was_enabled_ = false;
};

const Model<Gpt> kModel("fsl,imx6ul-gpt");

}  // namespace
}  // namespace drydock::soc
