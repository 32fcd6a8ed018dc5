#include "tools/drydock/report/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "fs/procfs.h"
#include "kernel/check/findings.h"
#include "kernel/check/source_line.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/entries.h"
#include "kernel/core/trace_events.h"
#include "kernel/dma/events.h"
#include "kernel/irq/irq.h"
#include "kernel/lib/printk.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"
#include "kernel/module/loader.h"
#include "kernel/vm/page_table.h"
#include "net/core/core.h"
#include "soc/board.h"
#include "soc/ethernet.h"
#include "tools/drydock/report/recording.h"

namespace drydock {
namespace {

constexpr size_t kMostTracks = 256;
constexpr size_t kMostSurveys = 16;
constexpr size_t kMostAreas = 64;
constexpr int kGapBytes = 12;
constexpr int kFramingBytes = 12;  // The preamble and the FCS.
constexpr size_t kPacketBytes = 64;

Recording* recording;
soc::Board* watched;
bool has_kernel;
CallWatcher* call_watcher;

Time present() { return watched->clock().now(); }

Track& track_named(const std::string& name, std::string_view kind) {
  static std::map<std::pair<std::string, std::string_view>, Track*> known;
  if (const auto found = known.find({name, kind}); found != known.end()) return *found->second;
  if (known.size() >= kMostTracks && kind == "task" && name != "other tasks")
    return track_named("other tasks", kind);
  Track& added = recording->tracks.emplace_back(Track{name, kind, known.size()});
  known[{name, kind}] = &added;
  return added;
}

// What the CPU is running.

struct Running {
  Track* track;
  Time since;
};
std::vector<Running> running;  // The idle task is first.
Time accounted_until;
std::map<unsigned, Track*> interrupt_tracks;

template <class What>
void record(const Track& track, const What& what) {
  recording->events.add(present(), track).what = what;
}
template <class What>
void record(const What& what) {
  record(*running.back().track, what);
}

void account() {
  running.back().track->busy += present() - std::exchange(accounted_until, present());
}

Track& interrupt_track(unsigned irq) {
  Track*& track = interrupt_tracks[irq];
  if (track) return *track;
  const std::vector<InterruptUse> uses = interrupts_in_use();
  const auto use = std::ranges::find(uses, irq, &InterruptUse::irq);
  const std::string name = fmt::format("irq {} {}", irq, use == uses.end() ? "" : use->names);
  return *(track = &track_named(name, "interrupt"));
}

Track& soft_interrupt_track(unsigned number) {
  static constexpr std::array<const char*, NR_SOFTIRQS> kNames{
      "HI", "TIMER", "NET_TX", "NET_RX", "BLOCK", "IRQ_POLL", "TASKLET", "SCHED", "HRTIMER", "RCU"};
  static std::array<Track*, NR_SOFTIRQS> tracks;
  if (!tracks[number])
    tracks[number] = &track_named(fmt::format("softirq {}", kNames[number]), "softirq");
  return *tracks[number];
}

void look_for_closed_descriptors();

void begin_turn(Track& track) {
  look_for_closed_descriptors();
  account();
  ++track.turns;
  running.push_back({&track, present()});
}

void on_entered(event::Entered& e) {
  Track& track = e.context == event::Entered::kTask        ? track_named(cpu.current->comm, "task")
                 : e.context == event::Entered::kInterrupt ? interrupt_track(e.number)
                                                           : soft_interrupt_track(e.number);
  begin_turn(track);
}

void end_turn() {
  account();
  record(recorded::Turn{running.back().since});
  running.pop_back();
}

// Drivers' lines.

std::map<std::pair<const char*, const char*>, recorded::Place> places;

recorded::Place place_of(const Site& site) {
  static std::set<std::string> texts;
  if (!site) return nullptr;
  const auto [entry, is_new] = places.try_emplace({site.inner, site.outer});
  if (!is_new) return entry->second;
  // An accessor in a driver's header says less than its caller does.
  CallChain lines = driver_lines_of(site);
  std::ranges::stable_partition(lines, [](const auto& each) { return each.file.ends_with(".c"); });
  if (!lines.empty())
    entry->second = &*texts.insert(short_place(lines[0].file, lines[0].line)).first;
  return entry->second;
}

// Descriptor rings.

struct WatchedRing {
  recorded::Ring seen{};
  const Track* track = nullptr;
};
std::map<const soc::DescriptorRing*, WatchedRing> rings;
std::vector<soc::AddressRange> coherent_memory;

// A ring reaches from its start to the next ring's, or to the end of its allocation.
uint32_t slots_of(const soc::DescriptorRing& ring) {
  uint32_t size = 0;
  for (const soc::AddressRange& each : coherent_memory) {
    if (each.contains(ring.start)) size = each.size - (raw(ring.start) - raw(each.start));
  }
  for (const soc::DescriptorRing* other : watched->dram().rings) {
    if (other->start > ring.start) size = std::min(size, raw(other->start) - raw(ring.start));
  }
  return ring.stride > 1 ? size / ring.stride : 0;
}

// A driver hands descriptors over by plain stores, so all that can be done is to look.
void look_at_rings() {
  for (const soc::DescriptorRing* ring : watched->dram().rings) {
    recorded::Ring state{raw(ring->start), slots_of(*ring)};
    if (!state.slots) continue;
    const uint8_t* owner = soc::Dram::uncached(ring->start) + ring->owner_byte;
    const size_t slots = std::min<size_t>(state.slots, recorded::Ring::kMostSlots);
    for (size_t i = 0; i < slots; ++i, owner += ring->stride)
      state.owned[i / 64] |= uint64_t{(*owner & ring->owner_mask) != 0} << i % 64;
    WatchedRing& watched = rings[ring];
    if (state == watched.seen) continue;
    if (state.start != watched.seen.start)
      watched.track = &track_named(fmt::format("ring at {:#010x}", state.start), "ring");
    record(*watched.track, watched.seen = state);
  }
}

void look_for_closed_descriptors() {
  static uint32_t seen;
  uint32_t closed = 0;
  for (const soc::DescriptorRing* ring : watched->dram().rings) closed += ring->closed;
  if (std::exchange(seen, closed) != closed) look_at_rings();
}

// Registers and DMA.

// The kernel's dealings with its own timer and interrupt controller would drown the rest.
std::set<const soc::Device*> kernels_devices;
decltype(soc::Device::on_access) earlier_on_access;
decltype(soc::Dram::on_streaming_access) earlier_on_streaming_access;
decltype(soc::Dram::on_doorbell) earlier_on_doorbell;

// A ring has no known shape before its first doorbell.
void on_doorbell(const soc::DescriptorRing& ring) {
  if (earlier_on_doorbell) earlier_on_doorbell(ring);
  if (rings[&ring].seen.start != raw(ring.start)) look_at_rings();
}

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

void watch_wires();

void watch_hardware() {
  watch_wires();
  earlier_on_access = std::exchange(soc::Device::on_access, on_access);
  earlier_on_streaming_access =
      std::exchange(watched->dram().on_streaming_access, on_streaming_access);
  earlier_on_doorbell = std::exchange(watched->dram().on_doorbell, on_doorbell);
  observe<event::DmaMapped>([](event::DmaMapped& e) {
    const bool is_coherent = e.shape == event::DmaRange::kCoherent;
    if (is_coherent) coherent_memory.push_back({soc::PhysAddr(e.handle), e.size});
    record_dma(is_coherent ? "allocate coherent" : "map", e);
  });
  observe<event::DmaUnmapping>([](event::DmaUnmapping& e) {
    std::erase_if(coherent_memory, [&](const auto& each) { return raw(each.start) == e.handle; });
    record_dma(e.shape == event::DmaRange::kCoherent ? "free coherent" : "unmap", e);
  });
  observe<event::DmaSyncing>(
      [](auto& e) { record_dma(e.for_device ? "sync for device" : "sync for CPU", e); });
}

// Frames and packets.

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

void watch_wires() { soc::Lane::observer = new WireWatcher; }

void watch_packets() {
  packet_step_observer = on_packet_step;
  observe<event::PacketReceived>([](auto& e) { record_packet(*e.skb, "received", 0, true); });
  observe<event::PacketTransmitting>(
      [](auto& e) { record_packet(*e.skb, "transmitting", 0, false); });
}

// Memory, objects and modules.

MemoryMap::Area describe(const vm_area_struct& area) {
  const auto letter = [&](vm_flags_t flag, const char* letters) {
    return letters[!(area.vm_flags & flag)];
  };
  const mm_struct& mm = *area.vm_mm;
  MemoryMap::Area shown{static_cast<uint32_t>(area.vm_start),
                        static_cast<uint32_t>(area.vm_end),
                        {letter(VM_READ, "r-"), letter(VM_WRITE, "w-"), letter(VM_EXEC, "x-"),
                         letter(VM_MAYSHARE, "sp")},
                        name_of_area(area)};
  // A stack's pages are at its end.
  const size_t count = std::min(vma_pages(&area), MemoryMap::kMostPagesShown);
  for (size_t i = 0; i < count; ++i) {
    const size_t page = i < count / 2 ? i : vma_pages(&area) - count + i;
    const Pte pte = get_pte(mm, area.vm_start + page * PAGE_SIZE);
    shown.pages += !pte ? '.' : pte & kPteWrite ? 'w' : 'r';
  }
  return shown;
}

void note_map(const task_struct& task, const mm_struct& mm) {
  if (recording->maps.size() >= Recording::kMostMaps || list_empty(&mm.mmap)) return;
  MemoryMap& map = recording->maps.emplace_back(MemoryMap{task.comm, task.tgid, present()});
  for (const vm_area_struct& area : entries<&vm_area_struct::vm_node>(mm.mmap)) {
    if (map.areas.size() < kMostAreas) map.areas.push_back(describe(area));
  }
}

// A task that has started another program has another name, and that always begins with a fault.
void on_fault(event::PageFault& e) {
  if (const Track& track = *running.back().track;
      track.kind == "task" && track.name != cpu.current->comm) {
    end_turn();
    begin_turn(track_named(cpu.current->comm, "task"));
  }
  record(recorded::Fault{static_cast<uint32_t>(e.address), e.write, cpu.current->tgid});
}

bool is_taking_apart;

// Objects are also noted when a removal begins, but not again for those that follow from it.
void survey_before_removal() {
  static size_t surveys;
  if (!std::exchange(is_taking_apart, true) && surveys++ < kMostSurveys)
    recording->catalogue.survey(present());
}

void on_call(const Call& call) {
  record(recorded::Called{&call});
  if (call.slot == "module.exit" || call.slot.ends_with(".remove")) survey_before_removal();
  if (call.slot == "module.init" || call.slot.ends_with(".probe")) is_taking_apart = false;
}

void on_loading(event::ModuleLoading& e) {
  if (!std::ranges::count(recording->modules, e.self->name))
    recording->modules.emplace_back(e.self->name);
  call_watcher->hook(recording->debug_info.add(*find_module(e.self->name)));
}

void on_unloading(event::ModuleUnloading& e) {
  survey_before_removal();
  recording->debug_info.remove(*find_module(e.self->name));
  call_watcher->forget_addresses();
  places.clear();
}

void watch_objects() {
  call_watcher = new CallWatcher(recording->debug_info, on_call);

  observe(on_loading);
  observe(on_unloading);
  observe<event::Allocated>(
      [](auto& e) { recording->catalogue.allocated(e.object, e.size, calling_site().inner); });
  observe<event::Resized>([](auto& e) { recording->catalogue.resized(e.object, e.size); });
  observe<event::Freed>([](auto& e) { recording->catalogue.freed(e.object); });
  observe<event::AddressSpaceEnding>([](auto& e) { note_map(*cpu.current, *e.mm); });
  observe(on_fault);
}

void on_found(event::Found& /*e*/) {
  look_at_rings();
  record(recorded::Found{findings().size() - 1});
  recording->finding_times.push_back(present());
  if (findings().size() <= Selection::kFindings.most)
    recording->events.keep_around_now(Selection::kFindings.before, Selection::kFindings.after);
}

}  // namespace

Recorder::Recorder(const RecordingOptions& options) {
  if (!options.report.empty()) report_.emplace(options.report);
  if (!options.trace.empty()) trace_.emplace(options.trace);
}

void Recorder::during(const std::function<void()>& run) {
  try {
    run();
  } catch (const std::runtime_error&) {
    finish();
    throw;
  }
  finish();
}

void Recorder::watch_bare_board(soc::Board& machine, const std::string& stage) const {
  if (!report_ && !trace_) return;
  recording = new Recording;
  watched = &machine;
  running.push_back({&track_named("idle", "idle")});
  begin_turn(track_named(stage, "task"));
  watch_hardware();
}

void Recorder::enter_stage(const std::string& stage) {
  if (!recording) return;
  end_turn();
  begin_turn(track_named(stage, "task"));
}

void Recorder::log(const std::string& line) {
  if (recording) log_buffer().push_back({present(), line});
}

void Recorder::watch_kernel() const {
  watch_bare_board(board(), cpu.current->comm);
  if (!recording) return;
  has_kernel = true;
  for (const auto& device : board().devices()) {
    const std::vector<std::string_view> names = device->node().strings("compatible");
    if (std::ranges::count(names, "fsl,imx6ul-gpt") || std::ranges::count(names, "arm,gic-400"))
      kernels_devices.insert(device.get());
  }
  observe(on_entered);
  observe<event::Left>([](auto&) { end_turn(); });
  observe<event::InterruptRequested>([](auto& e) { interrupt_tracks.erase(e.irq); });
  observe(on_found);
  watch_packets();
  watch_objects();
}

void Recorder::finish() {
  if (!recording) return;
  look_at_rings();
  while (running.size() > 1) end_turn();
  account();
  recording->duration = present();
  recording->events.keep_around_now(Selection::kLast, 0);
  if (has_kernel) {
    recording->calls = call_watcher->calls();
    recording->catalogue.survey(present());
  }
  for (const task_struct& task : entries<&task_struct::tasks>(init_task.tasks)) {
    if (task.mm && task.pid == task.tgid) note_map(task, *task.mm);
  }
  if (report_) {
    report_->write(report_page(*recording));
    report_->commit();
  }
  if (trace_) {
    trace_->write(trace_json(*recording));
    trace_->commit();
  }
}

}  // namespace drydock
