// ioremap() and the register accessors.
//
// An __iomem pointer is the physical address in its low half and the number of its mapping above
// that, in a part of the host's address space where nothing is mapped. Dereferencing one faults.
#include "linux/io.h"

#include <vector>

#include "kernel/check/findings.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/cpu.h"
#include "kernel/mm/events.h"
#include "kernel/mm/memory.h"
#include "kernel/model/managed.h"
#include "soc/board.h"

namespace drydock {
namespace {

constexpr uintptr_t kFirstMapping = 0x4100'0000'0000;
constexpr size_t kMostMappings = 4096;

struct Mapping {
  soc::AddressRange range{};    // Empty when the slot is free.
  soc::Board::Window window{};  // The one last used, which nearly always serves again.
};

std::vector<Mapping> mappings;

// The 32-bit registers that were last reached, which spares most accesses their decoding.
struct alignas(32) Recent {
  const volatile void* address = this;  // Until it is used, one that no driver has.
  soc::Device* device = nullptr;
  soc::Register* target = nullptr;
};
constexpr unsigned kRecentBits = 8;
std::array<Recent, 1 << kRecentBits> recent;

size_t slot_of(const volatile void* address) {
  return (reinterpret_cast<uintptr_t>(address) - kFirstMapping) >> 32;
}

soc::PhysAddr bus_address(const volatile void* address) {
  return soc::PhysAddr(reinterpret_cast<uintptr_t>(address));
}

const soc::Board::Window& find_window(const volatile void* address, uint32_t size) {
  const size_t slot = slot_of(address);
  const soc::PhysAddr target = bus_address(address);
  if (slot >= mappings.size() || !mappings[slot].range.contains(target, size)) [[unlikely]] {
    report_fatal(Kind::kBadPointer,
                 "register access through a pointer that ioremap() has not mapped");
  }
  soc::Board::Window& window = mappings[slot].window;
  if (!window.range.contains(target)) [[unlikely]] {
    const soc::Board::Window* found = board().window_at(target);
    if (!found) report_fatal(Kind::kBadRegister, "no device answers at %#010x", raw(target));
    window = *found;
  }
  return window;
}

[[gnu::cold, gnu::noinline]] void report_fault(soc::BusFault fault, const soc::Device& device,
                                               uint32_t offset, uint32_t size) {
  const soc::Register* target = device.register_at(offset);
  const std::string path = device.node().path();
  const char* name = target ? target->name().c_str() : "a register";
  if (fault == soc::BusFault::kClockGated) {
    return report(Kind::kClockGated, "accesses %s of %s while its clock is off", name,
                  path.c_str());
  }
  report(
      Kind::kBadRegister, "a %u-bit access at offset %#x of %s %s", 8 * size, offset, path.c_str(),
      fault == soc::BusFault::kMisaligned ? "is not aligned" : "has a width that it does not take");
}

Recent& recent_entry(const volatile void* address) {
  // Devices have their busy registers at the same few offsets, so every bit has to count.
  return recent[raw(bus_address(address)) * 0x9e37'79b9U >> (32 - kRecentBits)];
}

[[gnu::noinline]] uint32_t decode_and_access(const volatile void* address, uint32_t size,
                                             bool writes, uint32_t value) {
  const soc::Board::Window& window = find_window(address, size);
  soc::Device& device = *window.device;
  const uint32_t offset = window.offset + (raw(bus_address(address)) - raw(window.range.start));
  const soc::BusFault fault =
      writes ? device.write(offset, size, value) : device.read(offset, size, value);
  soc::Register* target = device.register_at(offset);
  if (fault != soc::BusFault::kNone) {
    report_fault(fault, device, offset, size);
  } else if (size == sizeof(uint32_t) && target && target->size() == size) {
    recent_entry(address) = {address, &device, target};
  }
  return value;
}

template <class T, bool kWrites>
[[gnu::always_inline]] inline T access_register(const volatile void* address, uint32_t value) {
  spend(cost::kRegisterAccess);
  const Recent& known = recent_entry(address);
  if (sizeof(T) != sizeof value || known.address != address || !known.device->is_clocked() ||
      soc::Device::on_access) [[unlikely]] {
    value = decode_and_access(address, sizeof(T), kWrites, value);
  } else {
    soc::Register& target = *known.target;
    known.device->guarded(target.name(), [&] {
      kWrites ? target.write(value, ~0U) : void(value = target.read(~0U));
    });
  }
  poll_interrupts();
  notify(event::Interruptible{});
  preemption_point();
  return value;
}

template <class T>
[[gnu::flatten]] T read(const volatile void* address) {
  return access_register<T, false>(address, 0);
}

template <class T>
[[gnu::flatten]] void write(T value, volatile void* address) {
  access_register<T, true>(address, value);
}

template <class T>
[[gnu::flatten]] void write_ordered(T value, volatile void* address) {
  notify(event::StoresOrdered{});
  write(value, address);
}

void* pointer_to(size_t slot, resource_size_t address) {
  return reinterpret_cast<void*>(kFirstMapping + (slot << 32) + address);
}

struct ManagedMapping {
  void* base;
  void release() const { iounmap(base); }
};

}  // namespace

bool is_iomem_pointer(const void* pointer) { return slot_of(pointer) < kMostMappings; }

void* ioremap(resource_size_t address, size_t size) {
  might_sleep();
  if (!size || size > UINT32_MAX - address) return nullptr;
  // As with an MMU, whole pages are mapped.
  const resource_size_t start = ALIGN_DOWN(address, PAGE_SIZE);
  const soc::AddressRange range{soc::PhysAddr(start),
                                static_cast<uint32_t>(PAGE_ALIGN(address - start + size))};
  if (WARN(range.overlaps(dram->range()), "ioremap() of DRAM at %pa", &address)) return nullptr;
  size_t slot = 0;
  while (slot < mappings.size() && mappings[slot].range.size) ++slot;
  if (slot == kMostMappings || should_fail("ioremap()")) return nullptr;
  if (slot == mappings.size()) mappings.emplace_back();
  mappings[slot] = {range};
  notify(
      event::Acquired{event::Acquired::kRegisters, pointer_to(slot, 0), "a mapping of registers"});
  return pointer_to(slot, address);
}

void iounmap(volatile void* base) {
  if (!base) return;
  const size_t slot = slot_of(base);
  if (slot >= mappings.size() || !mappings[slot].range.contains(bus_address(base))) {
    return report(Kind::kBadFree, "iounmap() of a pointer that is not mapped");
  }
  notify(event::Released{pointer_to(slot, 0)});
  mappings[slot] = {};
  for (Recent& each : recent) each.address = &each;
}

void* devm_ioremap(device* dev, resource_size_t address, resource_size_t size) {
  void* base = ioremap(address, size);
  return base && !manage(dev, ManagedMapping{base}) ? base : nullptr;
}

void* devm_ioremap_resource(device* dev, const resource* res) {
  const auto fail = [dev, res](int error, const char* why) {
    dev_err(dev, "%s %pR\n", why, res);
    return ERR_PTR(error);
  };
  if (!res || resource_type(res) != IORESOURCE_MEM) return fail(-EINVAL, "invalid resource");
  if (!devm_request_mem_region(dev, res->start, resource_size(res), dev_name(dev))) {
    return fail(-EBUSY, "another driver has");
  }
  void* base = devm_ioremap(dev, res->start, resource_size(res));
  return base ? base : fail(-ENOMEM, "cannot map");
}

u8 readb(const volatile void* address) { return read<u8>(address); }
u16 readw(const volatile void* address) { return read<u16>(address); }
u32 readl(const volatile void* address) { return read<u32>(address); }
void writeb(u8 value, volatile void* address) { write_ordered(value, address); }
void writew(u16 value, volatile void* address) { write_ordered(value, address); }
void writel(u32 value, volatile void* address) { write_ordered(value, address); }

u8 readb_relaxed(const volatile void* address) { return read<u8>(address); }
u16 readw_relaxed(const volatile void* address) { return read<u16>(address); }
u32 readl_relaxed(const volatile void* address) { return read<u32>(address); }
void writeb_relaxed(u8 value, volatile void* address) { write(value, address); }
void writew_relaxed(u16 value, volatile void* address) { write(value, address); }
void writel_relaxed(u32 value, volatile void* address) { write(value, address); }

}  // namespace drydock
