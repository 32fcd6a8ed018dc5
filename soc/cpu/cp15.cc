// The system control coprocessor of a Cortex-A7. A register's key has one hexadecimal digit for
// each of opc1, CRn, CRm and opc2.
#include <algorithm>

#include "soc/cpu/processor.h"

namespace drydock::soc::arm {
namespace {

constexpr uint32_t kCounterHertz = 8'000'000;

enum Key : uint16_t {
  kSctlr = 0x0100,
  kTtbr0 = 0x0200,
  kTtbr1,
  kTtbcr,
  kDacr = 0x0300,
  kDfsr = 0x0500,
  kIfsr,
  kDfar = 0x0600,
  kIfar = 0x0602,
  kPar = 0x0740,
  kVbar = 0x0c00,
  kTpidruro = 0x0d03,
};

constexpr std::array<std::pair<uint32_t, uint32_t>, 6> kIdentifiers{{
    {0x0000, 0x410f'c075},  // MIDR
    {0x0001, 0x8444'8003},  // CTR
    {0x0005, 0x8000'0000},  // MPIDR
    {0x1000, 0x700f'e01a},  // CCSIDR
    {0x1001, 0x0920'0003},  // CLIDR
    {0x4f00, 0x00a0'0000},  // CBAR
}};

// ACTLR, CPACR, PAR, PRRR, NMRR, CONTEXTIDR, TPIDRPRW, CNTFRQ and CSSELR.
constexpr std::array<uint32_t, 9> kKept{0x0101, 0x0102, kPar,   0x0a20, 0x0a21,
                                        0x0d01, 0x0d04, 0x0e00, 0x2000};

}  // namespace

bool Processor::use_coprocessor(const Instruction& it) {
  uint64_t& operand = registers_.r[it.field(15, 12)];
  if (it.matches(0x0ff0'0fef, 0x0c50'0f0e)) {  // MRRC of CNTPCT or CNTVCT.
    const uint64_t count = cycles_in(clock_.now(), kCounterHertz);
    operand = static_cast<uint32_t>(count);
    registers_.r[it.field(19, 16)] = count >> 32;
    return true;
  }
  if (!is_privileged()) return false;
  if (it.matches(0x0fef'0fff, 0x0ee8'0a10)) {  // VMRS or VMSR of FPEXC.
    it.bit(20) ? operand = fpexc_ : fpexc_ = operand;
    return true;
  }
  if (!it.matches(0x0f00'0f10, 0x0e00'0f10)) return false;
  const uint32_t key =
      it.field(23, 21) << 12 | it.field(19, 16) << 8 | it.field(3, 0) << 4 | it.field(7, 5);
  if (!it.bit(20)) return write_cp15(key, operand);
  const std::optional<uint32_t> value = read_cp15(key);
  operand = value.value_or(operand);
  return value.has_value();
}

uint32_t* Processor::cp15_register(uint32_t key) {
  switch (key) {
    case kSctlr: return &sctlr_;
    case kTtbr0: return &mmu_.ttbr0;
    case kTtbr1: return &mmu_.ttbr1;
    case kTtbcr: return &mmu_.ttbcr;
    case kDacr: return &mmu_.dacr;
    case kDfsr: return &dfsr_;
    case kIfsr: return &ifsr_;
    case kDfar: return &dfar_;
    case kIfar: return &ifar_;
    case kVbar: return &vbar_;
    default: return std::ranges::count(kKept, key) ? &kept_[key] : nullptr;
  }
}

std::optional<uint32_t> Processor::read_cp15(uint32_t key) {
  if (const uint32_t* kept = cp15_register(key)) return *kept;
  const auto* found = std::ranges::find(kIdentifiers, key, &std::pair<uint32_t, uint32_t>::first);
  if (found != kIdentifiers.end()) return found->second;
  // The feature registers claim nothing.
  return key < 0x0100 ? std::optional(0) : std::nullopt;
}

bool Processor::write_cp15(uint32_t key, uint32_t value) {
  constexpr uint32_t kLongDescriptors = 1U << 31;
  if (key == kTtbcr && value & kLongDescriptors)
    throw Crash("the program asks for long descriptors, which this CPU does not have");
  const uint32_t group = key >> 8, operation = key & 0xff;
  if (uint32_t* kept = cp15_register(key)) {
    *kept = key == kVbar ? value & ~0x1fU : value;
    mmu_.enabled = sctlr_ & 1;
    if (key <= kDacr) flush_tlb();
  } else if (key == kTpidruro) {
    registers_.read_only_thread_id = value;
  } else if (group == 8) {
    flush_tlb();
  } else if (group == 7 && operation >= 0x80 && operation <= 0x83) {  // The ATS1C operations.
    const Translation found =
        mmu_.translate(bus_, value, operation & 1 ? Use::kWrite : Use::kRead, !(operation & 2));
    kept_[kPar] = found.fault ? (found.fault & 0xf) << 1 | 1 : raw(found.address) & -kPageSize;
  } else if (group == 7 && (operation == 0x10 || operation == 0x50 || operation == 0x51)) {
    forget_all_code();  // DMA may have changed it.
  }
  return cp15_register(key) || key == kTpidruro || group == 7 || group == 8;
}

}  // namespace drydock::soc::arm
