#include "tools/drydock/sweep/trial.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <set>

#include "kernel/check/site.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/second_cpu.h"
#include "kernel/irq/irq.h"
#include "kernel/mm/memory.h"
#include "kernel/time/time.h"
#include "net/core/core.h"
#include "soc/error.h"
#include "soc/ethernet.h"
#include "tools/drydock/board/boot.h"

namespace drydock {
namespace {

constexpr auto kNames = std::to_array<std::string_view>(
    {"plain", "fail", "schedule", "second-cpu", "interrupt", "link-flap", "bus-error", "full-ring",
     "slow-link", "timeout", "suspend", "settings", "unbind"});
static_assert(kNames.size() == Trial::kUnbind + 1);

constexpr uint64_t kSeedsOfDisturbance = 4;
constexpr Time kLongestPreemption = 16ms;
constexpr Time kLongestStall = 128us;
// It is seldom called, and is where drivers race most.
constexpr std::string_view kStopQueue = "netif_tx_stop_queue";
constexpr Time kUnplugged = 2s;
constexpr uint64_t kMostPacketsBeforeTrouble = 4;

std::function<bool(uint64_t)> decide_failure;
std::optional<Dice> dice;
uint64_t calls_between_delays;
uint64_t packets_before_trouble;

void on_attempt(event::Attempt& e) {
  if (!calling_site()) return;
  static std::set<std::vector<const char*>> seen;
  std::vector<const char*> stack;
  for (const auto* frame = StackFrame::here(); frame->has_caller(); frame = frame->caller)
    stack.push_back(frame->return_address);
  e.fails = seen.insert(stack).second && decide_failure(seen.size());
}

// The kernel's own code counts on not being preempted, so only a driver's calls will do.
bool is_chosen_call() {
  const std::string_view called = calling_site().function_called();
  if (called == kStopQueue) return dice->below(2);
  return !dice->below(calls_between_delays) &&
         (called.starts_with("read") || called.starts_with("write") || called.starts_with("spin_"));
}

void change_cpu_at_random(event::Interruptible& /*e*/) {
  if (!is_chosen_call()) return;
  // A wake-up is lost only if the other CPU has time to empty the whole ring.
  const bool stops_queue = calling_site().function_called() == kStopQueue;
  change_cpu(stops_queue ? kLongestPreemption : dice->span(kLongestPreemption));
}

// While a task waits, timers, work and other tasks get their turns. While the CPU is only held up,
// the hardware runs ahead, and its interrupt comes at this call and not a later one.
void delay_at_random(event::Interruptible& /*e*/) {
  if (!is_chosen_call()) return;
  if (!cpu.preempt_count && cpu.irqs_on && cpu.current->__state == TASK_RUNNING) {
    sleep_for(dice->span(kLongestPreemption));
  } else {
    spend(dice->span(kLongestStall));
  }
}

void flap_link(event::PacketTransmitting& e) {
  if (packets_before_trouble--) return;
  soc::Wire* wire = &wire_of(e.skb->dev);
  static soc::Timer mend(*cpu.clock, [wire] { wire->set_broken(false); });
  wire->set_broken(true);
  mend.arm_in(kUnplugged);
}

void cause_bus_error(event::PacketTransmitting& /*e*/) {
  if (!packets_before_trouble--) dram->fail_access(1 + dice->below(8));
}

}  // namespace

std::string Trial::name() const {
  return type == kPlain ? "plain" : fmt::format("{}:{}", kNames[type], number);
}

Trial Trial::parse(const std::string& name) {
  const size_t colon = std::min(name.find(':'), name.size());
  Trial trial{static_cast<Type>(std::ranges::find(kNames, name.substr(0, colon)) - kNames.begin())};
  if (colon < name.size())
    std::from_chars(&name[colon + 1], name.data() + name.size(), trial.number);
  if (trial.type < kNames.size() && trial.name() == name) return trial;
  throw InputError(fmt::format("--only {}: expected plain, or KIND:NUMBER with a kind of {}", name,
                               fmt::join(kNames.begin() + 1, kNames.end(), ", ")));
}

std::vector<Trial> seeded_trials(uint64_t schedules, bool default_scenario) {
  std::vector<Trial> trials{{Trial::kInterrupt, 1}, {Trial::kInterrupt, 2}};
  for (uint64_t seed = 1; seed <= kSeedsOfDisturbance; ++seed) {
    for (int type = Trial::kLinkFlap;
         type <= (default_scenario ? Trial::kUnbind : Trial::kBusError); ++type)
      trials.push_back({static_cast<Trial::Type>(type), seed});
  }
  for (uint64_t seed = 1; seed <= schedules; ++seed)
    trials.push_back({seed % 3 ? Trial::kSchedule : Trial::kSecondCpu, seed});
  return trials;
}

Time Dice::span(Time longest) {
  constexpr unsigned kShortestShift = 10;
  const unsigned doublings =
      std::bit_width(static_cast<uint64_t>(longest.count()) >> kShortestShift);
  return Time(1 + below(longest.count() >> below(doublings)));
}

void inject_failures(std::function<bool(uint64_t)> fails) {
  decide_failure = std::move(fails);
  observe(on_attempt);
}

void disturb(const Trial& trial, uint64_t seed) {
  dice.emplace(seed << 32 ^ trial.number);
  calls_between_delays = 2 << dice->below(trial.type == Trial::kSecondCpu ? 10 : 6);
  packets_before_trouble = (trial.number - 1) % kMostPacketsBeforeTrouble;
  if (trial.type == Trial::kSchedule || trial.type == Trial::kUnbind) observe(delay_at_random);
  if (trial.type == Trial::kSecondCpu) observe(change_cpu_at_random);
  if (trial.type == Trial::kLinkFlap) observe(flap_link);
  if (trial.type == Trial::kBusError) observe(cause_bus_error);
  if (trial.type == Trial::kInterrupt && trial.number == 1)
    observe<event::InterruptRequested>([](auto& e) { take_spurious_interrupt(e.irq); });
  if (trial.type == Trial::kInterrupt && trial.number == 2)
    observe<event::InterruptFreeing>([](auto& e) { take_spurious_interrupt(e.irq); });
}

}  // namespace drydock
