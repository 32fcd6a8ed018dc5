// Encodings are from the ARMv7-A Architecture Reference Manual, chapters A5 and A6.
#include "soc/cpu/plug_in/a32_decode.h"

#include <dynarmic/interface/A32/disassembler.h>

#include <bit>

namespace drydock::soc::arm {
namespace {

constexpr uint32_t kAlways = 0xe, kUnconditional = 0xf;

// In both instruction sets, apart from the top four bits.
bool is_coprocessor(const Instruction& it) {
  return it.matches(0x0c00'0000, 0x0c00'0000) && it.field(25, 24) != 3 &&
         (!it.thumb || it.field(31, 29) == 7);
}

bool is_floating_point(const Instruction& it) { return it.field(11, 9) == 5; }

// The thread registers and the barriers, which user mode may use and must find fast.
bool is_handled_by_core(const Instruction& it) {
  if (it.field(31, 28) == kUnconditional || it.field(15, 12) == 15) return false;
  switch (it.bits & 0x0fff'0fff) {
    case 0x0e1d'0f50:  // MRC TPIDRURW
    case 0x0e0d'0f50:  // MCR TPIDRURW
    case 0x0e1d'0f70:  // MRC TPIDRURO
    case 0x0e07'0f95:  // ISB
    case 0x0e07'0f9a:  // DSB
    case 0x0e07'0fba:  // DMB
      return true;
    default: return false;
  }
}

bool is_bad_coprocessor_use(const Instruction& it) {
  if (!is_floating_point(it)) return !is_handled_by_core(it);
  // In Thumb, what its VFP decoder lacks would go on to its coprocessors. ARM has the same
  // encodings.
  if (it.thumb && !Dynarmic::A32::DisassembleArm(it.bits).starts_with('v')) return true;
  // A VLDM or VSTM with no direction, and what only ARMv8 defines.
  return it.matches(0x0fe0'0000, 0x0c00'0000) || it.field(31, 28) == kUnconditional ||
         (it.matches(0x0fe0'0000, 0x0c40'0000) && !it.matches(0xd0, 0x10));
}

bool is_extra_transfer(const Instruction& it) {
  return it.matches(0x0e00'0090, 0x0000'0090) && it.field(6, 5);
}

bool is_single_transfer(const Instruction& it) {
  return it.matches(0x0c00'0000, 0x0400'0000) && !(it.bit(25) && it.bit(4));
}

bool must_trap_thumb(const Instruction& it, bool privileged) {
  if (it.size == 2) return privileged && it.matches(0xffe8, 0xb660);  // CPS
  if (it.matches(0xff80'd000, 0xf380'8000)) {
    const bool is_msr = it.matches(0x0060'0000, 0);
    const bool is_cps = it.matches(0x007f'0000, 0x002f'0000) && it.field(10, 8);
    return is_msr ? privileged : is_cps || (it.bit(22) && it.bit(20));  // Or SUBS pc, or MRS SPSR.
  }
  return it.matches(0xfe40'0000, 0xe800'0000) && it.bit(24) == it.bit(23);  // SRS and RFE
}

bool must_trap_arm(const Instruction& it, bool privileged) {
  if (it.field(31, 28) == kUnconditional) return false;
  const bool is_msr = it.matches(0x0fb0'fff0, 0x0120'f000) ||
                      (it.matches(0x0fb0'f000, 0x0320'f000) && it.field(22, 16) != 0x20);
  if (is_msr) return privileged || !it.field(19, 16);
  // A hint that is not allocated, LDRT and its kin.
  if (it.matches(0x0fff'f000, 0x0320'f000)) return it.field(11, 0) > 5;
  return (is_single_transfer(it) || is_extra_transfer(it)) && !it.bit(24) && it.bit(21);
}

uint32_t shifted_offset(const Instruction& it, const Registers& registers) {
  const auto value = static_cast<uint32_t>(registers.r[it.field(3, 0)]);
  const uint32_t amount = it.field(11, 7);
  switch (it.field(6, 5)) {
    case 0: return value << amount;
    case 1: return amount ? value >> amount : 0;
    case 2: return static_cast<int32_t>(value) >> (amount ? amount : 31);
    default:
      return amount ? std::rotr(value, static_cast<int>(amount))
                    : value >> 1 | (registers.status >> 29 & 1) << 31;
  }
}

// Zero if the instruction has not changed its base.
uint32_t early_offset(const Instruction& it, const Registers& registers) {
  if (it.size == 4 && is_coprocessor(it)) return it.bit(21) ? 4 * it.field(7, 0) : 0;
  if (it.thumb || it.field(31, 28) == kUnconditional || (it.bit(24) && !it.bit(21))) return 0;
  if (is_single_transfer(it)) return it.bit(25) ? shifted_offset(it, registers) : it.field(11, 0);
  if (!is_extra_transfer(it)) return 0;
  return it.bit(22) ? it.field(11, 8) << 4 | it.field(3, 0) : registers.r[it.field(3, 0)];
}

}  // namespace

bool must_trap(const Instruction& instruction, bool privileged) {
  if (instruction.size == 4 && is_coprocessor(instruction))
    return is_bad_coprocessor_use(instruction);
  return (instruction.thumb ? must_trap_thumb : must_trap_arm)(instruction, privileged);
}

bool condition_holds(const Instruction& instruction, uint32_t status) {
  const uint32_t condition = instruction.field(31, 28);
  if (condition >= kAlways) return true;
  const bool n = status >> 31 & 1, z = status >> 30 & 1, c = status >> 29 & 1, v = status >> 28 & 1;
  const std::array even{z, c, n, v, c && !z, n == v, n == v && !z};
  return even[condition / 2] != (condition & 1);
}

void undo_write_back(const Instruction& instruction, Registers& registers) {
  const uint32_t offset = early_offset(instruction, registers);
  uint64_t& base = registers.r[instruction.field(19, 16)];
  base = static_cast<uint32_t>(instruction.bit(23) ? base - offset : base + offset);
}

}  // namespace drydock::soc::arm
