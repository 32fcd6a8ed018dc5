// The base of every hardware model. A model is built from its device-tree node, declares its
// registers as members, and is found by `compatible` through a static `Model` object.
#pragma once

#include <memory>
#include <set>
#include <utility>

#include "soc/clock.h"
#include "soc/dram.h"
#include "soc/node.h"
#include "soc/register.h"
#include "soc/signals.h"

namespace drydock::soc {

// Why the hardware would hang or abort on an access.
enum class BusFault : uint8_t { kNone, kClockGated, kMisaligned, kBadWidth };

class Device {
 public:
  explicit Device(const Node& node);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  // Runs once every device exists. The place to look up peers that may refer back to this one.
  virtual void connect() {}

  // Bus access. `offset` counts from the start of the node's first `reg` range.
  BusFault read(uint32_t offset, uint32_t size, uint32_t& value) {
    const BusFault fault = check(offset, size);
    if (fault != BusFault::kNone) [[unlikely]]
      return fault;
    Register* target = register_at(offset);
    if (target && target->size() == size && !on_access) [[likely]] {
      guarded(target->name(), [&] { value = target->read(lanes(size)); });
      return fault;
    }
    return read_part(offset, size, value);
  }
  BusFault write(uint32_t offset, uint32_t size, uint32_t value) {
    const BusFault fault = check(offset, size);
    if (fault != BusFault::kNone) [[unlikely]]
      return fault;
    Register* target = register_at(offset);
    if (target && target->size() == size && !on_access) [[likely]] {
      guarded(target->name(), [&] { target->write(value, lanes(size)); });
      return fault;
    }
    return write_part(offset, size, value);
  }

  bool is_clocked() const { return !bus_clock_ || bus_clock_->running(); }

  // The register that starts at `offset`, or null.
  Register* register_at(uint32_t offset) const {
    const size_t slot = offset >> slot_shift_;
    return slot < registers_.size() && slot << slot_shift_ == offset ? registers_[slot] : nullptr;
  }

  const Node& node() const { return node_; }
  Clock& clock() const { return clock_; }
  // The bus-master port.
  Dram& dram() const { return dram_; }

  // The two kinds of log line. Each text is logged once, however often it happens.
  void driver_did_wrong(std::string_view what);
  void model_lacks(std::string_view what);

  // Runs a part of the model. An exception cannot cross the driver's C code, so one ends the run.
  template <class Action>
  void guarded(const std::string& where, const Action& action) const {
    try {
      action();
    } catch (...) {
      threw(where);
    }
  }
  // How it ends the run. By default the error, which names the node, is thrown.
  static inline void (*give_up)(const std::string& why) = nullptr;

  // For a trace. `bits` are in their places in the register.
  static inline void (*on_access)(const Device&, const Register&, uint32_t bits,
                                  bool is_write) = nullptr;

 protected:
  // A timer for a member: `Timer done_ = timer([this] { finish(); });`
  Timer timer(std::function<void()> action) const;
  // The node's interrupt with this index; unconnected if the node lists fewer.
  IrqLine interrupt(size_t index) const { return interrupt_of(node_, index); }
  static IrqLine interrupt_of(const Node& node, size_t index);
  // The node's request line with this name in `dma-names`; unconnected if it has none.
  IrqLine dma_request(std::string_view name) const;
  // The node's clock with this name in `clock-names`, or with no name its first.
  ClockSignal& clock_input(std::string_view name = {}) const;
  // Makes every register access fault while `signal` is stopped.
  void set_bus_clock(const ClockSignal& signal) { bus_clock_ = &signal; }
  // Makes accesses narrower than `width` fault.
  void set_narrowest_access(Width width) { narrowest_ = static_cast<uint32_t>(width); }
  void reset_registers();

 private:
  friend class Register;
  static constexpr uint32_t lanes(uint32_t size) { return ~0U >> (32 - 8 * size); }
  BusFault check(uint32_t offset, uint32_t size) const {
    if (!is_clocked()) return BusFault::kClockGated;
    if (offset & (size - 1)) return BusFault::kMisaligned;
    return size < narrowest_ ? BusFault::kBadWidth : BusFault::kNone;
  }
  [[noreturn]] void threw(std::string_view where) const;
  void add_register(Register& added);
  Register* register_covering(uint32_t offset) const;
  BusFault read_part(uint32_t offset, uint32_t size, uint32_t& value);
  BusFault write_part(uint32_t offset, uint32_t size, uint32_t value);
  void log_once(std::string text);

  Node node_;
  Clock& clock_;
  Dram& dram_;
  const ClockSignal* bus_clock_ = nullptr;
  uint32_t narrowest_ = 1;
  // Indexed by offset >> slot_shift_, which is as coarse as the registers' alignment allows.
  std::vector<Register*> registers_;
  unsigned slot_shift_ = 2;
  std::set<std::string> logged_;
};

using DeviceFactory = std::unique_ptr<Device> (*)(const Node&);
void register_model(std::string_view compatible, DeviceFactory factory);
// Null if nothing models `compatible`.
DeviceFactory find_model(std::string_view compatible);

// Define one at namespace scope: `const Model<Gpt> kModel("fsl,imx6ul-gpt");`
template <class T>
struct Model {
  explicit Model(std::string_view compatible) {
    register_model(compatible, [](const Node& node) -> std::unique_ptr<Device> {
      return std::make_unique<T>(node);
    });
  }
};

}  // namespace drydock::soc
