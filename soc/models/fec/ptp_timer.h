// The IEEE 1588 timer: a nanosecond counter that can be slewed, and four compare channels.
#pragma once

#include <array>

#include "soc/device.h"

namespace drydock::soc::fec {

class PtpTimer {
 public:
  // `on_wrap` runs at each period event.
  PtpTimer(Device& device, uint32_t hertz, IrqLine irq, std::function<void()> on_wrap);

  // Follows a reset of the registers.
  void reset();
  uint32_t now() const { return running_ ? count_after(ticks()) : count_at_epoch_; }
  uint32_t stamp_transmission() {
    sent_at_.set(now());
    return sent_at_.get();
  }

 private:
  struct Channel {
    Register tcsr;
    Register tccr;
    Field<0> tdre{tcsr, "TDRE"};
    Field<5, 2> tmode{tcsr, "TMODE"};
    Field<6> tie{tcsr, "TIE"};
    Field<7> tf{tcsr, "TF", Access::kWriteOneToClear};
    // TCCR is double buffered: it holds the next value while this one is compared.
    uint32_t compare = 0;
    bool comparing = false;
  };
  Channel make_channel(uint32_t index);

  uint64_t ticks() const { return cycles_in(device_.clock().now() - epoch_, hertz_); }
  uint64_t advance_over(uint64_t ticks) const;
  uint32_t count_after(uint64_t ticks) const;
  void restart_from(uint32_t count);
  void control();
  void configure(Channel& channel);
  void schedule();
  void reach_target();
  void update_interrupt();

  Device& device_;
  Register atcr_{&device_, 0x400, "ATCR"};
  Field<0> en_{atcr_, "EN"};
  Field<2> offen_{atcr_, "OFFEN"};
  Field<3> offrst_{atcr_, "OFFRST"};
  Field<4> peren_{atcr_, "PEREN"};
  Field<5> must_be_one_{atcr_, "RESERVED"};
  Field<7> pinper_{atcr_, "PINPER"};
  Field<9> restart_{atcr_, "RESTART", Access::kSelfClearing};
  Field<11> capture_{atcr_, "CAPTURE", Access::kSelfClearing};
  Register atvr_{&device_, 0x404, "ATVR"};
  Register atoff_{&device_, 0x408, "ATOFF"};
  Register atper_{&device_, 0x40c, "ATPER", 1'000'000'000};
  Register atcor_{&device_, 0x410, "ATCOR"};
  Field<30, 0> cor_{atcor_, "COR"};
  Register atinc_{&device_, 0x414, "ATINC"};
  Field<6, 0> inc_{atinc_, "INC"};
  Field<14, 8> inc_corr_{atinc_, "INC_CORR"};
  Register atstmp_{&device_, 0x418, "ATSTMP"};
  Field<31, 0> sent_at_{atstmp_, "TIMESTAMP", Access::kReadOnly};
  Register tgsr_{&device_, 0x604, "TGSR"};
  Field<3, 0> flags_{tgsr_, "TF", Access::kWriteOneToClear};
  std::array<Channel, 4> channels_{make_channel(0), make_channel(1), make_channel(2),
                                   make_channel(3)};

  uint32_t hertz_;
  IrqLine irq_;
  std::function<void()> on_wrap_;
  Timer next_target_{device_.clock(), [this] { reach_target(); }};

  // The count is worked out from the time and the settings that have held since `epoch_`.
  Time epoch_{};
  uint32_t count_at_epoch_ = 0;
  bool running_ = false;
  uint64_t step_ = 0;
  uint64_t corrected_step_ = 0;
  uint64_t correction_period_ = 0;
  uint64_t modulus_ = 0;
  uint64_t target_ = 0;
};

}  // namespace drydock::soc::fec
