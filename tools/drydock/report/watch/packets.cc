// Frames on the wire, and the steps of each sk_buff.
#include <algorithm>
#include <set>

#include "kernel/core/callback_events.h"
#include "kernel/core/trace_events.h"
#include "kernel/mm/memory.h"
#include "net/core/core.h"
#include "soc/ethernet.h"
#include "tools/drydock/report/watch/watch.h"

namespace drydock::watch {
namespace {

constexpr int kGapBytes = 12;
constexpr int kFramingBytes = 12;  // The preamble and the FCS.
constexpr size_t kPacketBytes = 64;

recorded::FirstBytes first_bytes(soc::Bytes all) {
  recorded::FirstBytes first{};
  first.size = std::min(all.size(), first.bytes.size());
  std::copy_n(all.begin(), first.size, first.bytes.begin());
  return first;
}

void count_drop(std::string_view why) {
  auto& drops = recording->drops;
  if (const auto known = drops.find(why); known != drops.end()) return void(++known->second);
  drops.emplace(why, 1);
  if (drops.size() <= Selection::kDrops.most)
    recording->events.keep_around_now(Selection::kDrops.before, Selection::kDrops.after);
}

class WireWatcher : public soc::LaneObserver {
 public:
  WireWatcher() {
    for (const auto& device : watched->devices()) {
      if (auto* port = dynamic_cast<soc::EthernetInterface*>(device.get()))
        inbound_.insert(&port->wire().lane(soc::Wire::kFar));
    }
  }

 private:
  void arrived(const soc::Lane& lane, soc::Bytes frame, soc::Refusal refusal) override {
    const bool inbound = inbound_.contains(&lane);
    const Time per_byte = (lane.free_at() - present()) / kGapBytes;
    const auto length = static_cast<uint32_t>(frame.size());
    ++(inbound ? recording->frames_in : recording->frames_out);
    record(inbound ? in_ : out_, recorded::Frame{present() - per_byte * (length + kFramingBytes),
                                                 inbound, length, refusal, first_bytes(frame)});
    if (!refusal.empty()) count_drop(refusal);
  }
  void settled() override { look_for_closed_descriptors(); }

  std::set<const soc::Lane*> inbound_;
  const Track& in_ = track_named("wire in", "hardware");
  const Track& out_ = track_named("wire out", "hardware");
};

// `is_drivers` says whether a driver's own line may have caused the step.
void record_packet(const sk_buff& skb, const char* step, unsigned detail, bool is_drivers,
                   bool with_bytes = false) {
  const auto low = [](const void* pointer) {
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(pointer));
  };
  const uint32_t head = low(skb.head);
  recorded::Packet packet{step,
                          detail,
                          low(&skb),
                          head,
                          low(skb.data) - head,
                          low(skb.tail) - head,
                          low(skb.end) - head,
                          skb.data_len,
                          is_drivers ? place_of(calling_site()) : nullptr};
  if (const size_t size = std::min<size_t>(skb_headlen(&skb), kPacketBytes);
      with_bytes && is_dram_pointer(skb.data, size))
    packet.start = first_bytes({skb.data, size});
  record(packet);
}

const sk_buff* copied_to_socket;

void on_packet_freed(const sk_buff& skb, skb_drop_reason reason) {
  if (std::exchange(copied_to_socket, nullptr) == &skb) reason = SKB_CONSUMED;
  record_packet(skb, "freed", reason, true);
  // Many drivers free what they have sent, and their empty buffers, with no reason.
  if (reason > SKB_DROP_REASON_NOT_SPECIFIED)
    count_drop("stack: " + std::string(drop_reason_name(reason)));
}

void on_packet_step(const sk_buff& skb, PacketStep step, unsigned detail) {
  switch (step) {
    case PacketStep::kFilled: return record_packet(skb, "filled", 0, true, true);
    case PacketStep::kNetwork:
      return record_packet(skb, "network", be16_to_cpu(skb.protocol), false);
    case PacketStep::kTransport: return record_packet(skb, "transport", detail, false);
    case PacketStep::kCopiedToSocket:
      copied_to_socket = &skb;
      return record_packet(skb, "socket", 0, false);
    case PacketStep::kFromTransport: return record_packet(skb, "from transport", detail, false);
    case PacketStep::kFromNetwork:
      return record_packet(skb, "from network", be16_to_cpu(skb.protocol), false);
    case PacketStep::kQueued: return record_packet(skb, "queued", 0, false, true);
    case PacketStep::kFreed: return on_packet_freed(skb, static_cast<skb_drop_reason>(detail));
  }
}

}  // namespace

void watch_wires() { soc::Lane::observer = new WireWatcher; }

void watch_packets() {
  packet_step_observer = on_packet_step;
  observe<event::PacketReceived>([](auto& e) { record_packet(*e.skb, "received", 0, true); });
  observe<event::PacketTransmitting>(
      [](auto& e) { record_packet(*e.skb, "transmitting", 0, false); });
}

}  // namespace drydock::watch
