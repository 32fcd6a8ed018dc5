// The PWM. It has no event for each period: its state is worked out when somebody looks.
#include <algorithm>

#include "soc/controls.h"
#include "soc/fifo.h"

namespace drydock::soc {
namespace {

class Pwm : public Device {
 public:
  explicit Pwm(const Node& node) : Device(node) {
    set_bus_clock(ipg_);
    cr_.on_write([this](uint32_t) {
      if (swr_) {
        reset_registers();
        samples_.clear();
        sample_ = 0;
      }
      if (!std::exchange(was_enabled_, static_cast<bool>(en_)) && en_) {
        period_start_ = clock().now();
        take_sample();
      }
    });
    sr_.on_read([this] {
      catch_up();
      fifo_level_.set(samples_.size());
    });
    ir_.on_write([this](uint32_t bits) {
      if (bits) model_lacks("interrupts");
    });
    sar_.on_write([this](uint32_t bits) {
      catch_up();
      if (!samples_.push(bits)) fifo_write_error_.set();
    });
    sar_.on_read([this] {
      catch_up();
      sar_.set(sample_);
    });
    cnr_.on_read([this] {
      catch_up();
      if (running()) count_.set(cycles_in(clock().now() - period_start_, hertz()) / prescale());
    });
  }

 private:
  enum Output : uint8_t { kHighFirst, kLowFirst };

  uint32_t hertz() const {
    const uint32_t sources[] = {0, ipg_.hertz(), per_.hertz(), 32768};
    return sources[clksrc_.get()];
  }
  bool running() const { return en_ && hertz() && per_.running(); }
  uint32_t prescale() const { return prescaler_.get() + 1; }
  uint32_t period_counts() const { return std::min(period_.get(), 0xfffeU) + 2; }
  Time time_of_counts(uint64_t counts) const {
    return running() ? time_of(counts * prescale(), hertz()) : Time();
  }

  void take_sample() {
    if (!samples_.empty()) sample_ = samples_.pop();
  }

  // Each period starts with the next sample, or with none left repeats the last.
  void catch_up() {
    if (!running()) return;
    const Time period = time_of_counts(period_counts());
    const int64_t periods = (clock().now() - period_start_) / period;
    period_start_ += periods * period;
    for (int64_t i = 0; i < periods && !samples_.empty(); ++i) take_sample();
  }

  Time high_time() {
    catch_up();
    const uint32_t first_part = std::min<uint32_t>(sample_, period_counts());
    return time_of_counts(poutc_.get() == kHighFirst  ? first_part
                          : poutc_.get() == kLowFirst ? period_counts() - first_part
                                                      : 0);
  }

  Register cr_{this, 0x00, "PWMCR"};
  Field<0> en_{cr_, "EN"};
  Field<2, 1> repeat_{cr_, "REPEAT"};
  Field<3> swr_{cr_, "SWR", Access::kSelfClearing};
  Field<15, 4> prescaler_{cr_, "PRESCALER"};
  Field<17, 16> clksrc_{cr_, "CLKSRC"};
  Field<19, 18> poutc_{cr_, "POUTC"};
  Field<25, 22> low_power_enables_{cr_, "DBGEN_WAITEN_DOZEN_STOPEN"};
  Field<27, 26> fwm_{cr_, "FWM"};
  Register sr_{this, 0x04, "PWMSR", 0x08};
  Field<2, 0> fifo_level_{sr_, "FIFOAV", Access::kReadOnly};
  Field<6> fifo_write_error_{sr_, "FWE", Access::kWriteOneToClear};
  Register ir_{this, 0x08, "PWMIR"};
  Register sar_{this, 0x0c, "PWMSAR"};
  Register pr_{this, 0x10, "PWMPR", 0xfffe};
  Field<15, 0> period_{pr_, "PERIOD"};
  Register cnr_{this, 0x14, "PWMCNR"};
  Field<15, 0> count_{cnr_, "COUNT", Access::kReadOnly};

  ClockSignal& ipg_ = clock_input("ipg");
  ClockSignal& per_ = clock_input("per");
  Value period_ns_{this, "period_ns", [this] { return time_of_counts(period_counts()).count(); }};
  Value high_ns_{this, "high_ns", [this] { return high_time().count(); }};
  Fifo<uint16_t, 4> samples_;
  uint16_t sample_ = 0;
  Time period_start_{};
  bool was_enabled_ = false;
};

const Model<Pwm> kModel("fsl,imx27-pwm");

}  // namespace
}  // namespace drydock::soc
