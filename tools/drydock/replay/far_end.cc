#include "tools/drydock/replay/far_end.h"

#include "tools/drydock/host/interrupt.h"
#include "tools/drydock/replay/parties.h"

namespace drydock {
namespace {

constexpr size_t kLongestFrame = 16'383;
constexpr size_t kHostsInGeneration = 32'768;
constexpr size_t kMostAnswersWaiting = 4096;
// A longer silence is cut to this, since every timeout of the stack has run out by then.
constexpr Time kLongestSilence = 10min;
// Time that steps back by more than this has been set, not merely recorded out of order.
constexpr Time kLargestReordering = 1s;

}  // namespace

void FarEnd::plug_into(soc::Clock& clock, soc::Wire& wire) {
  clock_ = &clock;
  wire_ = &wire;
  due_.emplace(clock, [this] { send_next(); });
  wire.plug(soc::Wire::kFar, this);
}

void FarEnd::play(std::function<void()> on_end) {
  on_end_ = std::move(on_end);
  playing_ = true;
  send_next();
}

void FarEnd::abandon() {
  constexpr std::string_view kFate = "not played: the run ended first";
  if (loaded_) ledger_.lost(kFate);
  for (; !interrupted && capture_.next(frame_); ++frames_in_) ledger_.lost(kFate);
}

void FarEnd::follow_time(Time time) {
  if (frames_in_ == 1 || time < latest_ - kLargestReordering) {
    capture_ahead_ = time - clock_->now();
    latest_ = time;
  } else if (time > latest_) {
    capture_ahead_ += std::max(time - latest_ - kLongestSilence, 0ns);
    latest_ = time;
  }
}

bool FarEnd::load_next() {
  while (!interrupted && capture_.next(frame_)) {
    ++frames_in_;
    follow_time(frame_.time);
    const soc::Bytes bytes = frame_.bytes;
    if (bytes.size() < soc::kEthernetHeaderSize) {
      ledger_.lost("not played: shorter than an Ethernet header");
    } else if (bytes.size() > kLongestFrame) {
      ledger_.lost("not played: too long for Ethernet");
    } else if (soc::load<MacAddress>(&bytes[soc::kMacAddressSize]) == board_.mac) {
      ledger_.lost("not played: sent by the board's own address");
    } else {
      // A capture that was taken on the sender has its frames before the MAC padded them.
      if (bytes.size() < padded_.size()) {
        std::fill(std::ranges::copy(bytes, padded_.begin()).out, padded_.end(), 0);
        frame_.bytes = padded_;
      }
      return true;
    }
  }
  return false;
}

void FarEnd::send_next() {
  if (sending_ != Sending::kNothing) return;
  if (!answers_.empty()) [[unlikely]] {
    sending_ = Sending::kAnswer;
    return wire_->send(soc::Wire::kFar, answers_.front());
  }
  if (!loaded_ && playing_) loaded_ = load_next();
  if (!loaded_) {
    playing_ = false;
    if (on_end_) std::exchange(on_end_, {})();
    return;
  }
  const Time due = frame_.time - capture_ahead_;
  if (due > std::max(clock_->now(), wire_->lane(soc::Wire::kFar).free_at()))
    return due_->arm_at(due);
  learn_sender();
  sending_ = Sending::kCapture;
  wire_->send(soc::Wire::kFar, frame_.bytes);
}

void FarEnd::sent(soc::Refusal refusal) {
  if (std::exchange(sending_, Sending::kNothing) == Sending::kCapture) [[likely]] {
    refusal.empty() ? ledger_.taken(frame_.bytes, true) : ledger_.lost(refusal);
    loaded_ = false;
  } else {
    if (refusal.empty()) ledger_.taken(answers_.front(), false);
    answers_.pop_front();
  }
  send_next();
}

void FarEnd::learn_sender() {
  const std::optional<Parties> parties = parties_of(frame_.bytes);
  if (!parties || parties->source_mac[0] & 1) return;
  if (!last_host_ || last_host_->first != parties->source) {
    if (newer_hosts_.size() == kHostsInGeneration) older_hosts_ = std::exchange(newer_hosts_, {});
    last_host_ = &*newer_hosts_.try_emplace(parties->source).first;
  }
  last_host_->second = parties->source_mac;
}

soc::Refusal FarEnd::receive(soc::Bytes frame) {
  ++frames_out_;
  if (output_ && !output_->write({clock_->now() + capture_ahead_, frame})) playing_ = false;
  if (soc::EtherType{soc::load_be16(&frame[12])} == soc::EtherType::kArp) answer_arp(frame);
  return {};
}

void FarEnd::answer_arp(soc::Bytes frame) {
  const auto request = soc::load<ArpMessage>(&frame[soc::kEthernetHeaderSize]);
  const uint32_t wanted = request.target_ip;
  if (!request.is_valid() || !request.is_request() || wanted == board_.ip ||
      answers_.size() == kMostAnswersWaiting)
    return;
  const Hosts& hosts = newer_hosts_.contains(wanted) ? newer_hosts_ : older_hosts_;
  const auto host = hosts.find(wanted);
  if (host == hosts.end()) return;
  ShortFrame& answer = answers_.emplace_back();
  soc::store(answer.data(), request.sender_mac);
  soc::store(&answer[soc::kMacAddressSize], host->second);
  soc::store_be16(&answer[12], static_cast<uint16_t>(soc::EtherType::kArp));
  soc::store(&answer[soc::kEthernetHeaderSize], request.reply(host->second.data()));
  send_next();
}

}  // namespace drydock
