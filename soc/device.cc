#include "soc/device.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>

#include "soc/board.h"
#include "soc/error.h"
#include "soc/log.h"

namespace drydock::soc {
namespace {

constexpr size_t kMostLogLines = 32;

std::map<std::string, DeviceFactory, std::less<>>& models() {
  static std::map<std::string, DeviceFactory, std::less<>> by_compatible;
  return by_compatible;
}

}  // namespace

void register_model(std::string_view compatible, DeviceFactory factory) {
  models().insert_or_assign(std::string(compatible), factory);
}

DeviceFactory find_model(std::string_view compatible) {
  const auto found = models().find(compatible);
  return found == models().end() ? nullptr : found->second;
}

Device::Device(const Node& node)
    : node_(node), clock_(node.board().clock()), dram_(node.board().dram()) {}

void Device::add_register(Register& added) {
  for (uint32_t byte = 0; byte < added.size(); ++byte) {
    if (const Register* other = register_covering(added.offset() + byte)) {
      node_.reject(fmt::format("registers {} and {} overlap", other->name(), added.name()));
    }
  }
  const auto place = [this](Register* placed) {
    const size_t slot = placed->offset() >> slot_shift_;
    if (slot >= registers_.size()) registers_.resize(slot + 1);
    registers_[slot] = placed;
  };
  if (const unsigned alignment = std::countr_zero(added.offset()); alignment < slot_shift_) {
    slot_shift_ = alignment;
    for (Register* earlier : std::exchange(registers_, {})) {
      if (earlier) place(earlier);
    }
  }
  place(&added);
}

Register* Device::register_covering(uint32_t offset) const {
  for (uint32_t back = 0; back < sizeof(uint32_t) && back <= offset; ++back) {
    Register* found = register_at(offset - back);
    if (found && found->size() > back) return found;
  }
  return nullptr;
}

BusFault Device::read_part(uint32_t offset, uint32_t size, uint32_t& value) {
  Register* target = register_covering(offset);
  if (target && size > target->size()) return BusFault::kBadWidth;
  value = 0;
  if (target) {
    const uint32_t shift = 8 * (offset - target->offset());
    guarded(target->name(), [&] { value = target->read(lanes(size) << shift) >> shift; });
    if (on_access) on_access(*this, *target, value << shift, false);
  } else {
    model_lacks(fmt::format("a register at offset {:#x}; it reads as 0", offset));
  }
  return BusFault::kNone;
}

BusFault Device::write_part(uint32_t offset, uint32_t size, uint32_t value) {
  Register* target = register_covering(offset);
  if (target && size > target->size()) return BusFault::kBadWidth;
  if (target) {
    const uint32_t shift = 8 * (offset - target->offset());
    if (on_access) on_access(*this, *target, value << shift, true);
    guarded(target->name(), [&] { target->write(value << shift, lanes(size) << shift); });
  } else {
    model_lacks(fmt::format("a register at offset {:#x}; the write is ignored", offset));
  }
  return BusFault::kNone;
}

void Device::reset_registers() {
  for (Register* each : registers_) {
    if (each) each->reset();
  }
}

IrqLine Device::interrupt_of(const Node& node, size_t index) {
  const std::vector<Node::Reference> lines = node.interrupts();
  if (index >= lines.size()) return {};
  try {
    return node.board()
        .peer<InterruptController>(node, lines[index].provider, "an interrupt controller")
        .input(lines[index].arguments);
  } catch (const std::out_of_range&) {
    node.reject(fmt::format("interrupt {} is out of range", index));
  }
}

IrqLine Device::dma_request(std::string_view name) const {
  const std::vector<std::string_view> names = node_.strings("dma-names");
  const std::vector<Node::Reference> lines = node_.references("dmas", "#dma-cells");
  const size_t index = std::ranges::find(names, name) - names.begin();
  if (index >= std::min(names.size(), lines.size()) || !lines[index].provider.enabled()) return {};
  try {
    return node_.board()
        .peer<DmaController>(node_, lines[index].provider, "a DMA controller")
        .request_input(lines[index].arguments);
  } catch (const std::out_of_range&) {
    node_.reject(fmt::format("DMA request '{}' is out of range", name));
  }
}

ClockSignal& Device::clock_input(std::string_view name) const {
  const std::vector<std::string_view> names = node_.strings("clock-names");
  const std::vector<Node::Reference> clocks = node_.references("clocks", "#clock-cells");
  if (clocks.empty() && name.empty()) node_.reject("needs a clock");
  const size_t index = name.empty() ? 0 : std::ranges::find(names, name) - names.begin();
  if (!name.empty() && (index >= names.size() || index >= clocks.size())) {
    node_.reject(fmt::format("needs a clock named '{}'", name));
  }
  try {
    return node_.board()
        .peer<ClockProvider>(node_, clocks[index].provider, "a clock provider")
        .output(clocks[index].arguments);
  } catch (const std::out_of_range&) {
    node_.reject(fmt::format("clock '{}' is not one that its provider has", name));
  }
}

Timer Device::timer(std::function<void()> action) const {
  return {clock_, [this, action = std::move(action), where = std::string("a timer")] {
            guarded(where, action);
          }};
}

void Device::threw(std::string_view where) const {
  const std::string why =
      fmt::format("the model of {} threw in {}: {}", node_.path(), where, text_of_exception());
  if (give_up) give_up(why);
  throw InputError(why);
}

void Device::log_once(std::string text) {
  if (logged_.size() == kMostLogLines) return;
  const auto [line, is_new] = logged_.insert(std::move(text));
  if (is_new) log(Severity::kWarning, clock_.now(), fmt::format("({}) {}", node_.name(), *line));
}

void Device::driver_did_wrong(std::string_view what) { log_once(std::string(what)); }

void Device::model_lacks(std::string_view what) {
  log_once(fmt::format("the model does not have {}", what));
}

}  // namespace drydock::soc
