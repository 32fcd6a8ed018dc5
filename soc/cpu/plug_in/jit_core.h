// What the two instruction sets share: the TLB, the slow way to memory, and the budget.
#pragma once

#include <dynarmic/interface/exclusive_monitor.h>
#include <dynarmic/interface/halt_reason.h>

#include <optional>
#include <utility>
#include <vector>

#include "soc/bytes.h"
#include "soc/cpu/core.h"
#include "soc/cpu/plug_in/hot_pages.h"
#include "soc/host_memory.h"

namespace drydock::soc::arm {

std::unique_ptr<Core> make_a32_core(const CoreOptions& options, Bus& bus);
std::unique_ptr<Core> make_a64_core(const CoreOptions& options, Bus& bus);

// `Callbacks` is dynarmic's interface for the set, and `Address` the type of its addresses.
template <class Jit, class Callbacks, class Address>
class JitCore : public Core, protected Callbacks {
 public:
  JitCore(const CoreOptions& options, Bus& bus) : bus_(bus), precise_(options.precise) {}

  void map(uint64_t address, uint8_t* page, bool writable) override {
    const size_t number = address / kPageSize;
    if (!readable()[number]) mapped_.push_back(number);
    readable()[number] = page;
    direct()[number] = writable ? page : nullptr;
    if (mapped_.size() > kPages) unmap_all();
  }

  void unmap(uint64_t address) override {
    if (const size_t number = address / kPageSize; readable()[number])
      readable()[number] = direct()[number] = nullptr;
  }

  void unmap_all() override {
    for (const size_t number : mapped_) readable()[number] = direct()[number] = nullptr;
    mapped_.clear();
  }

  void clear_exclusive() override { jit_->ClearExclusiveState(); }

 protected:
  static constexpr size_t kPages = 1 << 20;

  // dynarmic's table, of the pages that are writable, and ours, of them all.
  uint8_t** direct() const { return reinterpret_cast<uint8_t**>(tables_.data()); }
  uint8_t** readable() const { return direct() + kPages; }

  template <class Config>
  Config shared_config() {
    Config config{};
    config.callbacks = this;
    config.global_monitor = &monitor_;
    config.detect_misaligned_access_via_page_table = 16 | 32 | 64 | 128;
    config.only_detect_misalignment_via_page_table_on_page_boundary = true;
    config.check_halt_on_memory_access = precise_;
    config.code_cache_size = 64 << 20;
    return config;
  }

  void execute(uint64_t budget) {
    stop_ = {};
    budget_ = budget;
    budget == 1 ? jit_->Step() : jit_->Run();
    if (const std::optional<uint64_t> address = hot_pages_.restore())
      abort_ = {*address, Use::kWrite};
    if (!abort_) return;
    const auto [address, use] = *std::exchange(abort_, {});
    stop_ = {Stop::kAbort, use, address, stop_.executed, !precise_};
    // So that the last access which the bus has refused is the one that is reported.
    if (uint8_t byte = 0; !precise_) bus_.access(address, {&byte, 1}, use);
  }

  void stop(Stop::Reason reason) {
    stop_.reason = reason;
    jit_->HaltExecution();
  }

  template <class T>
  std::optional<T> fetch(uint64_t address) {
    std::array<uint8_t, sizeof(T)> bytes{};
    if (!bus_.access(address, bytes, Use::kExecute)) return std::nullopt;
    return load<T>(bytes.data());
  }

  template <class T>
  T read(uint64_t address) {
    const size_t number = address / kPageSize, offset = address % kPageSize;
    if (number < kPages && readable()[number] && offset + sizeof(T) <= kPageSize) [[likely]] {
      if (!direct()[number] && !precise_ && hot_pages_.count(number) && bus_.is_read_only(address))
        hot_pages_.replace(number, readable()[number], direct()[number]);
      return load<T>(readable()[number] + offset);
    }
    T value{};
    transfer(address, &value, sizeof value, Use::kRead);
    return value;
  }

  template <class T>
  bool write(uint64_t address, T value) {
    const size_t number = address / kPageSize, offset = address % kPageSize;
    if (number >= kPages || !direct()[number] || offset + sizeof(T) > kPageSize)
      return transfer(address, &value, sizeof value, Use::kWrite);
    store(direct()[number] + offset, value);
    return true;
  }

  template <class T>
  bool write_if_unchanged(uint64_t address, T value, T expected) {
    return read<T>(address) == expected && write(address, value);
  }

  Bus& bus_;
  std::optional<Jit> jit_;
  Stop stop_;
  std::optional<std::pair<uint64_t, Use>> abort_;  // Once it is set, no access takes effect.

 private:
  bool transfer(uint64_t address, void* value, size_t size, Use use) {
    for (MutableBytes rest(static_cast<uint8_t*>(value), size); !rest.empty();) {
      const size_t part = std::min(rest.size(), kPageSize - address % kPageSize);
      if (abort_) return false;
      if (!bus_.access(address, rest.first(part), use)) {
        abort_ = {address, use};
        if (!precise_) unmap_all();
        jit_->HaltExecution(Dynarmic::HaltReason::MemoryAbort);
        return false;
      }
      rest = rest.subspan(part);
      address = static_cast<Address>(address + part);
    }
    return true;
  }

  uint8_t MemoryRead8(Address at) override { return read<uint8_t>(at); }
  uint16_t MemoryRead16(Address at) override { return read<uint16_t>(at); }
  uint32_t MemoryRead32(Address at) override { return read<uint32_t>(at); }
  uint64_t MemoryRead64(Address at) override { return read<uint64_t>(at); }
  void MemoryWrite8(Address at, uint8_t value) override { write(at, value); }
  void MemoryWrite16(Address at, uint16_t value) override { write(at, value); }
  void MemoryWrite32(Address at, uint32_t value) override { write(at, value); }
  void MemoryWrite64(Address at, uint64_t value) override { write(at, value); }
  bool MemoryWriteExclusive8(Address at, uint8_t value, uint8_t expected) override {
    return write_if_unchanged(at, value, expected);
  }
  bool MemoryWriteExclusive16(Address at, uint16_t value, uint16_t expected) override {
    return write_if_unchanged(at, value, expected);
  }
  bool MemoryWriteExclusive32(Address at, uint32_t value, uint32_t expected) override {
    return write_if_unchanged(at, value, expected);
  }
  bool MemoryWriteExclusive64(Address at, uint64_t value, uint64_t expected) override {
    return write_if_unchanged(at, value, expected);
  }

  void CallSVC(uint32_t /*number*/) override { stop(Stop::kSupervisorCall); }
  void AddTicks(uint64_t ticks) override { stop_.executed += ticks; }
  uint64_t GetTicksRemaining() override { return budget_ - std::min(budget_, stop_.executed); }

  bool precise_;
  HostMemory tables_{0, 2 * kPages * sizeof(uint8_t*)};
  std::vector<uint32_t> mapped_;
  HotPages hot_pages_;
  Dynarmic::ExclusiveMonitor monitor_{1};
  uint64_t budget_ = 0;
};

}  // namespace drydock::soc::arm
