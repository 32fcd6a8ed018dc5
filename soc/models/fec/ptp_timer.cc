#include "soc/models/fec/ptp_timer.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace drydock::soc::fec {
namespace {

constexpr uint32_t kFirstCompareMode = 4;  // Lower modes capture an input pin.
constexpr uint64_t kFullTurn = uint64_t{1} << 32;

}  // namespace

PtpTimer::PtpTimer(Device& device, uint32_t hertz, IrqLine irq, std::function<void()> on_wrap)
    : device_(device), hertz_(hertz), irq_(std::move(irq)), on_wrap_(std::move(on_wrap)) {
  atcr_.on_write([this](uint32_t) { control(); });
  atvr_.on_write([this](uint32_t count) { restart_from(count); });
  for (Register* each : {&atper_, &atcor_, &atinc_}) {
    each->on_write([this](uint32_t) { restart_from(now()); });
  }
  tgsr_.on_write([this](uint32_t cleared) {
    for (size_t i = 0; i < channels_.size(); ++i) {
      if (cleared >> i & 1) channels_[i].tf.clear();
    }
    update_interrupt();
  });
  for (Channel& channel : channels_) {
    channel.tcsr.on_write([this, &channel](uint32_t) { configure(channel); });
  }
}

PtpTimer::Channel PtpTimer::make_channel(uint32_t index) {
  return {{&device_, 0x608 + 8 * index, fmt::format("TCSR{}", index)},
          {&device_, 0x60c + 8 * index, fmt::format("TCCR{}", index)}};
}

void PtpTimer::reset() {
  for (Channel& channel : channels_) channel.comparing = false;
  restart_from(0);
  update_interrupt();
}

// One tick in every correction period adds INC_CORR in place of INC.
uint64_t PtpTimer::advance_over(uint64_t ticks) const {
  const uint64_t corrected = correction_period_ ? ticks / correction_period_ : 0;
  return (ticks - corrected) * step_ + corrected * corrected_step_;
}

uint32_t PtpTimer::count_after(uint64_t ticks) const {
  return (count_at_epoch_ + advance_over(ticks)) % modulus_;
}

void PtpTimer::restart_from(uint32_t count) {
  // Start on a clock edge, or every change of settings would lose part of a tick.
  epoch_ = time_of(cycles_in(device_.clock().now(), hertz_), hertz_);
  count_at_epoch_ = count;
  step_ = inc_.get();
  corrected_step_ = inc_corr_.get();
  correction_period_ = cor_ ? cor_.get() + 1 : 0;
  modulus_ = peren_ && atper_.value() ? atper_.value() : kFullTurn;
  running_ = en_ && step_;
  schedule();
}

void PtpTimer::control() {
  if (offen_) device_.model_lacks("the 1588 timer's one-shot offset event");
  if (capture_) atvr_.set(now());
  // A capture alone must not disturb the phase of the correction counter.
  if (!capture_ || restart_ || running_ != (en_ && step_)) restart_from(restart_ ? 0 : now());
}

void PtpTimer::configure(Channel& channel) {
  const bool compares = channel.tmode.get() >= kFirstCompareMode;
  if (compares && !channel.comparing) channel.compare = channel.tccr.value();
  channel.comparing = compares;
  schedule();
  update_interrupt();
}

// Waits for the nearest compare value or the end of the period.
void PtpTimer::schedule() {
  if (!running_) return next_target_.cancel();
  const uint64_t elapsed = ticks();
  const uint64_t count = count_after(elapsed);
  target_ = modulus_;
  for (const Channel& channel : channels_) {
    if (channel.comparing && channel.compare > count)
      target_ = std::min<uint64_t>(target_, channel.compare);
  }
  const uint64_t goal = advance_over(elapsed) + (target_ - count);
  const auto candidates = std::views::iota(elapsed, elapsed + 2 * kFullTurn);
  const uint64_t tick = *std::ranges::partition_point(
      candidates, [&](uint64_t ticks) { return advance_over(ticks) < goal; });
  next_target_.arm_at(epoch_ + time_of(tick, hertz_));
}

void PtpTimer::reach_target() {
  const bool wrapped = target_ == modulus_;
  for (Channel& channel : channels_) {
    const bool passed = channel.compare >= (wrapped ? 0 : target_) && channel.compare <= now();
    if (!channel.comparing || !passed) continue;
    channel.tf.set();
    channel.compare = channel.tccr.value();
  }
  if (wrapped && peren_) on_wrap_();
  schedule();
  update_interrupt();
}

void PtpTimer::update_interrupt() {
  uint32_t flags = 0;
  for (size_t i = 0; i < channels_.size(); ++i) flags |= channels_[i].tf.get() << i;
  flags_.set(flags);
  irq_.set(std::ranges::any_of(channels_, [](const Channel& each) { return each.tf && each.tie; }));
}

}  // namespace drydock::soc::fec
