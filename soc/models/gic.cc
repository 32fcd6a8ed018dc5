// The GIC-400 interrupt controller with one CPU interface (ARM IHI 0048B, chapter 4).
// Interrupts reach the CPU's IRQ input or, for group 0 with FIQEn set, its FIQ input.
#include <fmt/core.h>

#include <array>
#include <bit>
#include <deque>

#include "soc/board.h"

namespace drydock::soc {
namespace {

constexpr uint32_t kInterrupts = 160;
constexpr uint32_t kWords = kInterrupts / 32;
constexpr uint32_t kFirstPpi = 16;
constexpr uint32_t kFirstSpi = 32;
constexpr uint32_t kSpurious = 1023;
constexpr uint32_t kIdlePriority = 0xff;
constexpr uint32_t kCpuInterface = 0x1000;

class Gic : public Device, public InterruptController {
 public:
  explicit Gic(const Node& node) : Device(node) {
    add_set_and_clear(0x100, "ENABLER", enabled_, [this](size_t i) { return enabled_[i]; });
    add_set_and_clear(0x200, "PENDR", latched_, [this](size_t i) { return pending(i); });
    add_set_and_clear(0x300, "ACTIVER", active_, [this](size_t i) { return active_[i]; });
    add_array(groups_, 0x080, "GICD_IGROUPR", kWords);
    add_array(priorities_, 0x400, "GICD_IPRIORITYR", kInterrupts / 4);
    add_array(targets_, 0x800, "GICD_ITARGETSR", kInterrupts / 4);
    add_array(triggers_, 0xc00, "GICD_ICFGR", kInterrupts / 16);
    for (Register* each : {&gicd_ctlr_, &gicc_ctlr_, &gicc_pmr_}) {
      each->on_write([this](uint32_t) { update_output(); });
    }
    gicd_sgir_.on_write([this](uint32_t) {
      set_bit(latched_, sgi_id_.get(), true);
      update_output();
    });
    gicc_iar_.on_read([this] { acknowledged_.set(acknowledge()); });
    gicc_eoir_.on_write([this](uint32_t) { end_of_interrupt(ended_.get()); });
    gicc_rpr_.on_read([this] { running_.set(running_priority()); });
    gicc_hppir_.on_read([this] { highest_.set(highest_pending()); });
  }

  IrqLine input(std::span<const uint32_t> specifier) override {
    const bool is_ppi = specifier.size() == 3 && specifier[0] == 1;
    if (specifier.size() != 3 || specifier[0] > 1 ||
        specifier[1] >= (is_ppi ? kFirstSpi - kFirstPpi : kInterrupts - kFirstSpi)) {
      throw std::out_of_range("GIC input");
    }
    const uint32_t id = specifier[1] + (is_ppi ? kFirstPpi : kFirstSpi);
    return IrqLine([this, id](bool asserted) { drive(id, asserted); });
  }

 private:
  using Bits = std::array<uint32_t, kWords>;

  static void set_bit(Bits& bits, uint32_t id, bool value) {
    bits[id / 32] = (bits[id / 32] & ~(1U << id % 32)) | uint32_t{value} << id % 32;
  }

  void add_array(std::deque<Register>& array, uint32_t offset, const char* name, uint32_t count) {
    for (uint32_t i = 0; i < count; ++i) {
      array.emplace_back(this, offset + 4 * i, fmt::format("{}{}", name, i))
          .on_write([this](uint32_t) { update_output(); });
    }
  }

  // A pair of register arrays in which a 1 sets or clears a bit of `state`.
  void add_set_and_clear(uint32_t offset, const char* name, Bits& state,
                         const std::function<uint32_t(size_t)>& view) {
    for (uint32_t i = 0; i < 2 * kWords; ++i) {
      const bool clears = i >= kWords;
      const uint32_t word = i % kWords;
      Register& added = state_registers_.emplace_back(
          this, offset + clears * 0x80 + 4 * word,
          fmt::format("GICD_I{}{}{}", clears ? 'C' : 'S', name, word));
      added.on_read([&added, view, word] { added.set(view(word)); });
      added.on_write([this, &bits = state[word], clears](uint32_t written) {
        bits = clears ? bits & ~written : bits | written;
        update_output();
      });
    }
  }

  uint32_t priority(uint32_t id) const { return priorities_[id / 4].value() >> id % 4 * 8 & 0xff; }
  bool edge_triggered(uint32_t id) const { return triggers_[id / 16].value() >> id % 16 * 2 & 2; }
  uint32_t pending(size_t word) const { return latched_[word] | level_[word]; }

  // Several devices may share an input, which is high while any of them drives it.
  void drive(uint32_t id, bool asserted) {
    drivers_[id] += asserted ? 1 : -1;
    if (edge_triggered(id) && asserted) set_bit(latched_, id, true);
    set_bit(level_, id, drivers_[id] && !edge_triggered(id));
    update_output();
  }

  // The most urgent of the interrupts that `select` picks from each word; the lower ID wins a tie.
  template <class Select>
  uint32_t most_urgent(Select select) const {
    uint32_t best = kSpurious;
#pragma GCC unroll 5
    for (uint32_t word = 0; word < kWords; ++word) {
      for (uint32_t bits = select(word); bits; bits &= bits - 1) {
        const uint32_t id = word * 32 + std::countr_zero(bits);
        if (best == kSpurious || priority(id) < priority(best)) best = id;
      }
    }
    return best;
  }

  uint32_t highest_pending() const {
    return most_urgent([this](size_t i) {
      const uint32_t ready = pending(i) & enabled_[i] & ~active_[i];
      if (!ready) return ready;
      const uint32_t group_1 = groups_[i].value();
      return ready & ((forwarded_groups_.get() & 1 ? ~group_1 : 0) |
                      (forwarded_groups_.get() & 2 ? group_1 : 0));
    });
  }

  uint32_t running_priority() const {
    const uint32_t id = most_urgent([this](size_t i) { return active_[i]; });
    return id == kSpurious ? kIdlePriority : priority(id);
  }

  [[gnu::flatten, gnu::noinline]] void update_output() {
    const uint32_t id = highest_pending();
    const uint32_t group = id == kSpurious ? 0 : groups_[id / 32].value() >> id % 32 & 1;
    const bool is_fast = fiq_enabled_ && !group;
    const bool signal = id != kSpurious && signalled_groups_.get() >> group & 1 &&
                        priority(id) < priority_mask_.get() && priority(id) < running_priority();
    signalled_ = signal ? id : kSpurious;
    node().board().cpu_irq().set(signal && !is_fast);
    node().board().cpu_fiq().set(signal && is_fast);
  }

  uint32_t acknowledge() {
    const uint32_t id = signalled_;
    if (id == kSpurious) return id;
    set_bit(latched_, id, false);
    set_bit(active_, id, true);
    update_output();
    return id;
  }

  void end_of_interrupt(uint32_t id) {
    if (id >= kInterrupts) return;
    set_bit(active_, id, false);
    update_output();
  }

  Bits enabled_{}, level_{}, latched_{}, active_{};
  std::array<int, kInterrupts> drivers_{};
  uint32_t signalled_ = kSpurious;

  Register gicd_ctlr_{this, 0x000, "GICD_CTLR"};
  Field<1, 0> forwarded_groups_{gicd_ctlr_, "EnableGrp"};
  Register gicd_typer_{this, 0x004, "GICD_TYPER", kWords - 1};
  Field<4, 0> lines_{gicd_typer_, "ITLinesNumber", Access::kReadOnly};
  std::deque<Register> state_registers_, groups_, priorities_, targets_, triggers_;
  Register gicd_sgir_{this, 0xf00, "GICD_SGIR"};
  Field<3, 0> sgi_id_{gicd_sgir_, "SGIINTID", Access::kSelfClearing};

  Register gicc_ctlr_{this, kCpuInterface + 0x00, "GICC_CTLR"};
  Field<1, 0> signalled_groups_{gicc_ctlr_, "EnableGrp"};
  Field<3> fiq_enabled_{gicc_ctlr_, "FIQEn"};
  Register gicc_pmr_{this, kCpuInterface + 0x04, "GICC_PMR"};
  Field<7, 0> priority_mask_{gicc_pmr_, "Priority"};
  Register gicc_bpr_{this, kCpuInterface + 0x08, "GICC_BPR"};
  Register gicc_iar_{this, kCpuInterface + 0x0c, "GICC_IAR"};
  Field<9, 0> acknowledged_{gicc_iar_, "InterruptID", Access::kReadOnly};
  Register gicc_eoir_{this, kCpuInterface + 0x10, "GICC_EOIR"};
  Field<9, 0> ended_{gicc_eoir_, "EOIINTID", Access::kSelfClearing};
  Register gicc_rpr_{this, kCpuInterface + 0x14, "GICC_RPR"};
  Field<7, 0> running_{gicc_rpr_, "Priority", Access::kReadOnly};
  Register gicc_hppir_{this, kCpuInterface + 0x18, "GICC_HPPIR"};
  Field<9, 0> highest_{gicc_hppir_, "PENDINTID", Access::kReadOnly};
};

const Model<Gic> kModel("arm,cortex-a7-gic");

}  // namespace
}  // namespace drydock::soc
