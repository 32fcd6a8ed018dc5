#include "tools/drydock/replay/ledger.h"

#include <algorithm>

#include "linux/if_vlan.h"
#include "soc/frame_layout.h"

namespace drydock {
namespace {

constexpr std::string_view kDroppedByDriver = "driver: not passed to the stack";

constexpr std::string_view kDelivered = "delivered";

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
[[gnu::noinline]] uint64_t fingerprint_after_tags(const sk_buff& skb) {
  std::vector<uint8_t> frame(ETH_HLEN + skb.len);
  soc::store(&frame[ETH_HLEN - ETH_TLEN], skb.protocol);
  skb_copy_bits(&skb, 0, frame.data() + ETH_HLEN, static_cast<int>(skb.len));
  return fingerprint(soc::Bytes(frame).subspan(soc::find_payload(frame).offset));
}

uint64_t fingerprint(const sk_buff& skb) {
  return eth_type_vlan(skb.protocol) || skb_is_nonlinear(&skb) ? fingerprint_after_tags(skb)
                                                               : fingerprint({skb.data, skb.len});
}

[[gnu::noinline]] std::string_view fate_for(skb_drop_reason reason) {
  static std::array<std::string, SKB_DROP_REASON_MAX> fates;
  if (reason == SKB_CONSUMED) return kDelivered;
  std::string& fate = fates[reason < SKB_DROP_REASON_MAX ? reason : SKB_DROP_REASON_NOT_SPECIFIED];
  if (fate.empty()) fate = "stack: " + std::string(drop_reason_name(reason));
  return fate;
}

// An sk_buff has room for only part of a frame's number, and 0 means none.
constexpr uint64_t kIds = U32_MAX;

}  // namespace

[[gnu::noinline]] void Ledger::lost(uint64_t number, std::string_view fate) {
  if (const auto split = splits_.find(number); split != splits_.end()) {
    if (split->second.fate.empty() || split->second.fate == kDelivered) split->second.fate = fate;
    if (--split->second.left) return;
    fate = splits_.extract(split).mapped().fate;
  }
  ++fates_[fate];
  if (on_fate) on_fate(number, fate);
}

void Ledger::give_up_on(Entry& entry) {
  if (!std::exchange(entry.waiting, false) || !entry.number) [[likely]]
    return;
  --with_driver_;
  lost(entry.number, kDroppedByDriver);
}

[[gnu::flatten]] void Ledger::taken(uint64_t number, soc::Bytes frame) {
  Entry& entry = window_[next_++ % kWindow];
  give_up_on(entry);
  entry = {fingerprint(frame.subspan(soc::find_payload(frame).offset)), number, true};
  with_driver_ += number != 0;
  latest_number_ = std::max(latest_number_, number);
}

[[gnu::flatten]] u32 Ledger::received(const sk_buff& skb) {
  if (skb.dev->flags & IFF_LOOPBACK) return 0;
  const uint64_t wanted = fingerprint(skb);
  // Nearly always it is the first that is tried.
  for (uint64_t at = expected_; at < expected_ + kWindow; ++at) {
    Entry& entry = window_[at % kWindow];
    if (!entry.waiting || entry.fingerprint != wanted) continue;
    entry.waiting = false;
    expected_ = at + 1;
    if (!entry.number) return 0;
    --with_driver_;
    ++with_stack_;
    return entry.number % kIds + 1;
  }
  return 0;
}

void Ledger::ended(u32 id, skb_drop_reason reason) {
  --with_stack_;
  if (reason == SKB_CONSUMED && splits_.empty() && !on_fate) [[likely]] {
    ++delivered_;
  } else {
    lost(latest_number_ - (latest_number_ - (id - 1)) % kIds, fate_for(reason));
  }
}

std::map<std::string, uint64_t> Ledger::close() {
  for (Entry& entry : window_) give_up_on(entry);
  fates_[kDelivered] += std::exchange(delivered_, 0);
  std::map<std::string, uint64_t> all(fates_.begin(), fates_.end());
  // Any piece that has no fate by now is with the stack, and its frame counts once.
  uint64_t held = with_stack_;
  for (const auto& [number, split] : splits_) held -= split.left - 1;
  all["stack: still held at the end"] = held;
  std::erase_if(all, [](const auto& each) { return each.second == 0; });
  return all;
}

}  // namespace drydock
