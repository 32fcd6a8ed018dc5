// What the CPU is running: a task, an interrupt or a soft interrupt.
#include <fmt/core.h>

#include <algorithm>

#include "kernel/core/callback_events.h"
#include "kernel/core/trace_events.h"
#include "kernel/irq/irq.h"
#include "linux/interrupt.h"
#include "linux/sched.h"
#include "tools/drydock/report/watch/watch.h"

namespace drydock::watch {
namespace {

constexpr size_t kMostTracks = 256;

struct Running {
  Track* track;
  Time since;
};
std::vector<Running> running;  // The idle task is first.
Time accounted_until;
std::map<unsigned, Track*> interrupt_tracks;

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

void begin_turn(Track& track) {
  account();
  ++track.turns;
  running.push_back({&track, present()});
}

void end_turn() {
  account();
  record(recorded::Turn{running.back().since});
  running.pop_back();
}

void on_entered(event::Entered& e) {
  Track& track = e.context == event::Entered::kTask        ? track_named(cpu.current->comm, "task")
                 : e.context == event::Entered::kInterrupt ? interrupt_track(e.number)
                                                           : soft_interrupt_track(e.number);
  begin_turn(track);
}

}  // namespace

Track& track_named(const std::string& name, std::string_view kind) {
  static std::map<std::pair<std::string, std::string_view>, Track*> known;
  if (const auto found = known.find({name, kind}); found != known.end()) return *found->second;
  if (known.size() >= kMostTracks && kind == "task" && name != "other tasks")
    return track_named("other tasks", kind);
  Track& added = recording->tracks.emplace_back(Track{name, kind, known.size()});
  known[{name, kind}] = &added;
  return added;
}

const Track& running_track() { return *running.back().track; }

void begin_first_turn(const std::string& task) {
  running.push_back({&track_named("idle", "idle")});
  begin_turn(track_named(task, "task"));
}

void change_task(const std::string& task) {
  end_turn();
  begin_turn(track_named(task, "task"));
}

void end_all_turns() {
  while (running.size() > 1) end_turn();
  account();
}

void watch_turns() {
  observe(on_entered);
  observe<event::Left>([](auto&) { end_turn(); });
  observe<event::InterruptRequested>([](auto& e) { interrupt_tracks.erase(e.irq); });
}

}  // namespace drydock::watch
