// Who owns each slot of the descriptor rings that models declare.
#include <fmt/core.h>

#include <algorithm>

#include "kernel/core/callback_events.h"
#include "kernel/core/trace_events.h"
#include "kernel/dma/events.h"
#include "tools/drydock/report/watch/watch.h"

namespace drydock::watch {
namespace {

struct WatchedRing {
  recorded::Ring seen{};
  const Track* track = nullptr;
};
std::map<const soc::DescriptorRing*, WatchedRing> rings;
std::vector<soc::AddressRange> coherent_memory;

uint32_t slots_of(const soc::DescriptorRing& ring) {
  return ring.stride > 1 ? watched->dram().extent_of(ring, coherent_memory).size / ring.stride : 0;
}

decltype(soc::Dram::on_doorbell) earlier_on_doorbell;

// A ring has no known shape before its first doorbell.
void on_doorbell(const soc::DescriptorRing& ring) {
  if (earlier_on_doorbell) earlier_on_doorbell(ring);
  if (rings[&ring].seen.start != raw(ring.start)) look_at_rings();
}

}  // namespace

// A driver hands descriptors over by plain stores, so all that can be done is to look.
void look_at_rings() {
  for (const soc::DescriptorRing* ring : watched->dram().rings) {
    recorded::Ring state{raw(ring->start), slots_of(*ring)};
    if (!state.slots) continue;
    const uint8_t* owner = soc::Dram::uncached(ring->start) + ring->owner_byte;
    const size_t slots = std::min<size_t>(state.slots, recorded::Ring::kMostSlots);
    for (size_t i = 0; i < slots; ++i, owner += ring->stride)
      state.owned[i / 64] |= uint64_t{(*owner & ring->owner_mask) != 0} << i % 64;
    WatchedRing& known = rings[ring];
    if (state == known.seen) continue;
    if (state.start != known.seen.start)
      known.track = &track_named(fmt::format("ring at {:#010x}", state.start), "ring");
    record(*known.track, known.seen = state);
  }
}

void look_for_closed_descriptors() {
  static uint32_t seen;
  uint32_t closed = 0;
  for (const soc::DescriptorRing* ring : watched->dram().rings) closed += ring->closed;
  if (std::exchange(seen, closed) != closed) look_at_rings();
}

void watch_rings() {
  earlier_on_doorbell = std::exchange(watched->dram().on_doorbell, on_doorbell);
  observe<event::Entered>([](auto&) { look_for_closed_descriptors(); });
  observe<event::DmaMapped>([](event::DmaMapped& e) {
    if (e.shape == event::DmaRange::kCoherent)
      coherent_memory.push_back({soc::PhysAddr(e.handle), e.size});
  });
  observe<event::DmaUnmapping>([](event::DmaUnmapping& e) {
    std::erase_if(coherent_memory, [&](const auto& each) { return raw(each.start) == e.handle; });
  });
}

}  // namespace drydock::watch
