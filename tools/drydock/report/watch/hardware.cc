// Register accesses and DMA.
#include <algorithm>
#include <set>

#include "kernel/dma/events.h"
#include "tools/drydock/report/watch/watch.h"

namespace drydock::watch {
namespace {

// The kernel's dealings with its own timer and interrupt controller would drown the rest.
std::set<const soc::Device*> kernels_devices;
decltype(soc::Device::on_access) earlier_on_access;
decltype(soc::Dram::on_streaming_access) earlier_on_streaming_access;

void on_access(const soc::Device& device, const soc::Register& target, uint32_t bits,
               bool is_write) {
  if (earlier_on_access) earlier_on_access(device, target, bits, is_write);
  if (kernels_devices.contains(&device)) return;
  const Site site = has_kernel ? calling_site() : Site();
  ++recording->accesses;
  if (is_write) look_at_rings();
  const recorded::Access access{&device, &target, bits, is_write, place_of(site)};
  RecordedEvent* latest = recording->events.latest();
  auto* same = latest ? std::get_if<recorded::Access>(&latest->what) : nullptr;
  if (same && same->target == &target && same->bits == bits && same->is_write == is_write &&
      same->place == access.place) {
    ++same->times;
  } else {
    record(access);
  }
}

void on_streaming_access(soc::PhysAddr address, size_t size, bool writes) {
  static const Track& track = track_named("DMA", "hardware");
  record(track, recorded::Dma{writes ? "device writes" : "device reads", raw(address),
                              static_cast<uint32_t>(size)});
  if (earlier_on_streaming_access) earlier_on_streaming_access(address, size, writes);
}

void record_dma(const char* what, const event::DmaRange& range) {
  record(recorded::Dma{what, static_cast<uint32_t>(range.handle), range.size,
                       place_of(calling_site())});
}

}  // namespace

void watch_hardware() {
  for (const auto& device : watched->devices()) {
    const std::vector<std::string_view> names = device->node().strings("compatible");
    if (has_kernel &&
        (std::ranges::count(names, "fsl,imx6ul-gpt") || std::ranges::count(names, "arm,gic-400")))
      kernels_devices.insert(device.get());
  }
  earlier_on_access = std::exchange(soc::Device::on_access, on_access);
  earlier_on_streaming_access =
      std::exchange(watched->dram().on_streaming_access, on_streaming_access);
  observe<event::DmaMapped>([](auto& e) {
    record_dma(e.shape == event::DmaRange::kCoherent ? "allocate coherent" : "map", e);
  });
  observe<event::DmaUnmapping>([](auto& e) {
    record_dma(e.shape == event::DmaRange::kCoherent ? "free coherent" : "unmap", e);
  });
  observe<event::DmaSyncing>(
      [](auto& e) { record_dma(e.for_device ? "sync for device" : "sync for CPU", e); });
}

}  // namespace drydock::watch
