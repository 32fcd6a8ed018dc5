#include "tools/drydock/replay/ledger.h"

#include <algorithm>

#include "linux/if_vlan.h"
#include "soc/frame_layout.h"

namespace drydock {
namespace {

constexpr std::string_view kDroppedByDriver = "driver: not passed to the stack";

// An IP header and what follows tell packets apart, and are shorter than any padded payload.
constexpr size_t kFingerprinted = 24;

uint64_t fingerprint(soc::Bytes payload) {
  std::array<uint64_t, kFingerprinted / sizeof(uint64_t)> words{};
  if (payload.size() >= kFingerprinted) [[likely]] {
    std::memcpy(words.data(), payload.data(), kFingerprinted);
  } else {
    std::ranges::copy(payload, reinterpret_cast<uint8_t*>(words.data()));
  }
  return words[0] ^ std::rotl(words[1], 21) ^ std::rotl(words[2], 43);
}

// The driver may or may not have taken a VLAN tag out, so all are skipped.
uint64_t fingerprint(const sk_buff& skb) {
  if (!eth_type_vlan(skb.protocol) && !skb_is_nonlinear(&skb)) [[likely]]
    return fingerprint({skb.data, skb.len});
  std::vector<uint8_t> frame(ETH_HLEN + skb.len);
  soc::store(&frame[ETH_HLEN - ETH_TLEN], skb.protocol);
  skb_copy_bits(&skb, 0, frame.data() + ETH_HLEN, static_cast<int>(skb.len));
  return fingerprint(soc::Bytes(frame).subspan(soc::find_payload(frame).offset));
}

}  // namespace

void Ledger::lost(std::string_view fate) {
  auto found = lost_.find(fate);
  if (found == lost_.end()) found = lost_.emplace(fate, 0).first;
  ++found->second;
}

void Ledger::taken(soc::Bytes frame, bool counted) {
  Entry& entry = window_[next_++ % kWindow];
  if (entry.waiting && entry.counted) [[unlikely]] {
    --with_driver_;
    lost(kDroppedByDriver);
  }
  entry = {fingerprint(frame.subspan(soc::find_payload(frame).offset)), true, counted};
  with_driver_ += counted;
}

u32 Ledger::received(const sk_buff& skb) {
  const uint64_t wanted = fingerprint(skb);
  // Nearly always it is the first that is tried.
  for (uint64_t at = expected_; at < expected_ + kWindow; ++at) {
    Entry& entry = window_[at % kWindow];
    if (!entry.waiting || entry.fingerprint != wanted) continue;
    entry.waiting = false;
    expected_ = at + 1;
    with_driver_ -= entry.counted;
    with_stack_ += entry.counted;
    return entry.counted ? at % kWindow + 1 : 0;
  }
  return 0;
}

void Ledger::ended(u32 /*id*/, skb_drop_reason reason) {
  --with_stack_;
  ++ended_[reason < SKB_DROP_REASON_MAX ? reason : SKB_DROP_REASON_NOT_SPECIFIED];
}

std::map<std::string, uint64_t> Ledger::fates() const {
  std::map<std::string, uint64_t> all(lost_.begin(), lost_.end());
  all[std::string(kDroppedByDriver)] += with_driver_;
  all["stack: still held at the end"] = with_stack_;
  for (size_t reason = 0; reason < ended_.size(); ++reason) {
    const std::string name(drop_reason_name(static_cast<skb_drop_reason>(reason)));
    all[reason == SKB_CONSUMED ? "delivered" : "stack: " + name] = ended_[reason];
  }
  std::erase_if(all, [](const auto& each) { return each.second == 0; });
  return all;
}

}  // namespace drydock
