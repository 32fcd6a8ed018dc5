#include "soc/cpu/mmu.h"

namespace drydock::soc::arm {
namespace {

enum DomainAccess : uint8_t { kClient = 1, kManager = 3 };

struct Mapping {
  uint32_t base, size;
  uint32_t ap;  // AP[2:0].
  bool never_executes;
};

uint32_t bits(uint32_t word, unsigned high, unsigned low) {
  return Instruction{word}.field(high, low);
}

std::optional<uint32_t> read_descriptor(SystemBus& bus, uint32_t address) {
  std::array<uint8_t, 4> bytes{};
  if (!bus.access(PhysAddr{address}, bytes, false)) return std::nullopt;
  return load<uint32_t>(bytes.data());
}

Mapping section(uint32_t entry) {
  return {entry, bits(entry, 18, 18) ? 16U << 20 : 1U << 20,
          bits(entry, 15, 15) << 2 | bits(entry, 11, 10), bits(entry, 4, 4) != 0};
}

Mapping page(uint32_t entry) {
  const bool is_small = entry & 2;
  return {entry, is_small ? 4U << 10 : 64U << 10, bits(entry, 9, 9) << 2 | bits(entry, 5, 4),
          (is_small ? entry & 1 : bits(entry, 15, 15)) != 0};
}

}  // namespace

Translation Mmu::translate(SystemBus& bus, uint32_t address, Use use, bool privileged) const {
  if (!enabled) return {.address = PhysAddr{address}};
  const unsigned split = ttbcr & 7;
  const uint32_t table =
      split && address >> (32 - split) ? ttbr1 & ~0U << 14 : ttbr0 & ~0U << (14 - split);
  const std::optional<uint32_t> first = read_descriptor(bus, table + 4 * (address >> 20));
  if (!first) return {kAbortOnWalk};
  if (!(*first & 3)) return {kTranslationFault};

  const bool is_section = *first & 2;
  const uint32_t domain = is_section && bits(*first, 18, 18) ? 0 : bits(*first, 8, 5);
  const auto fault = [&](FaultStatus status) {
    return Translation{domain << 4 | (status + (is_section ? 0 : kSecondLevel))};
  };
  Mapping mapping = section(*first);
  if (!is_section) {
    const std::optional<uint32_t> second =
        read_descriptor(bus, (*first & ~0x3ffU) + 4 * bits(address, 19, 12));
    if (!second) return fault(kAbortOnWalk);
    if (!(*second & 3)) return fault(kTranslationFault);
    mapping = page(*second);
  }

  const PhysAddr target{(mapping.base & -mapping.size) | (address & (mapping.size - 1))};
  const uint32_t access = dacr >> 2 * domain & 3;
  if (access == kManager) return {.address = target};
  if (access != kClient) return fault(kDomainFault);
  const bool readable = (mapping.ap & 3) >= (privileged ? 1 : 2);
  const bool writable = mapping.ap <= 3 && mapping.ap >= (privileged ? 1 : 3);
  const bool privileged_never_executes = *first & (is_section ? 1 : 4);
  const bool executable = !mapping.never_executes && !(privileged && privileged_never_executes);
  if (!readable || (use == Use::kWrite && !writable) || (use == Use::kExecute && !executable))
    return fault(kPermissionFault);
  return {.address = target, .writable = writable};
}

}  // namespace drydock::soc::arm
