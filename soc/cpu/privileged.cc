// The system instructions (ARMv7-A Architecture Reference Manual, B9.3), which the core leaves to
// us.
#include <bit>

#include "soc/cpu/processor.h"

namespace drydock::soc::arm {
namespace {

constexpr unsigned kPc = 15;

uint32_t expand_immediate(const Instruction& it) {
  return std::rotr(it.field(7, 0), static_cast<int>(2 * it.field(11, 8)));
}

}  // namespace

bool Processor::emulate(const Instruction& it) {
  branched_ = false;
  const bool is_coprocessor =
      it.size == 4 && it.field(27, 26) == 3 && (!it.thumb || it.field(31, 28) == 0xe);
  if (!(is_coprocessor ? use_coprocessor(it) : it.thumb ? emulate_thumb(it) : emulate_arm(it)))
    return false;
  if (!branched_) registers_.pc += it.size;
  return true;
}

bool Processor::emulate_arm(const Instruction& it) {
  const auto& r = registers_.r;
  if (it.matches(0xfff1'fe20, 0xf100'0000))
    return change_state(it.field(19, 18), it.bits & 0x1c0,
                        it.bit(17) ? std::optional(it.field(4, 0)) : std::nullopt);
  if (it.matches(0xfe5f'ffe0, 0xf84d'0500) || it.matches(0xfe50'ffff, 0xf810'0a00))
    return save_or_return(it, it.bit(23), it.bit(24));
  if (it.field(31, 28) == 0xf) return false;
  if (it.matches(0x0fb0'fff0, 0x0120'f000))
    return write_status(it.bit(22), it.field(19, 16), r[it.field(3, 0)]);
  if (it.matches(0x0fb0'f000, 0x0320'f000))
    return write_status(it.bit(22), it.field(19, 16), expand_immediate(it));
  if (it.matches(0x0fff'0fff, 0x014f'0000)) return read_saved_status(it.field(15, 12));
  if (it.matches(0x0e40'0000, 0x0840'0000)) return transfer_user_registers(it);
  // SUBS, ADDS and MOVS to the pc.
  if (!it.matches(0x0c10'f000, 0x0010'f000) || (!it.bit(25) && it.field(11, 4)) ||
      !has_saved_status())
    return false;
  enum { kSubtract = 0x2, kAdd = 0x4, kMove = 0xd };
  const uint32_t operation = it.field(24, 21), first = r[it.field(19, 16)];
  const uint32_t second = it.bit(25) ? expand_immediate(it) : r[it.field(3, 0)];
  return (operation == kSubtract || operation == kAdd || operation == kMove) &&
         return_from_exception(operation == kMove  ? second
                               : operation == kAdd ? first + second
                                                   : first - second,
                               saved_status_[mode() & 0xf]);
}

bool Processor::emulate_thumb(const Instruction& it) {
  if (it.size == 2)
    return it.matches(0xffe8, 0xb660) && change_state(2 | it.field(4, 4), it.field(2, 0) << 6, {});
  if (it.matches(0xffff'f800, 0xf3af'8000))
    return change_state(it.field(10, 9), it.field(7, 5) << 6,
                        it.bit(8) ? std::optional(it.field(4, 0)) : std::nullopt);
  if (it.matches(0xffe0'f0ff, 0xf380'8000))
    return write_status(it.bit(20), it.field(11, 8), registers_.r[it.field(19, 16)]);
  if (it.matches(0xffff'f0ff, 0xf3ff'8000)) return read_saved_status(it.field(11, 8));
  if (it.matches(0xffff'ff00, 0xf3de'8f00))
    return has_saved_status() &&
           return_from_exception(registers_.r[kLr] - it.field(7, 0), saved_status_[mode() & 0xf]);
  return it.matches(0xfe40'ffe0, 0xe800'c000) && it.bit(24) == it.bit(23) &&
         save_or_return(it, it.bit(23), !it.bit(23));
}

bool Processor::write_status(bool saved, uint32_t fields, uint32_t value) {
  uint32_t mask = 0;
  for (unsigned byte = 0; byte < 4; ++byte) mask |= fields >> byte & 1 ? 0xffU << 8 * byte : 0;
  if (!mask || (saved && !has_saved_status())) return false;
  if (saved) {
    uint32_t& status = saved_status_[mode() & 0xf];
    status = (status & ~mask) | (value & mask);
    return true;
  }
  mask &= kFlagBits | (is_privileged() ? kModeBits | kFiqMask | kIrqMask | kAbortMask : 0);
  set_status((registers_.status & ~mask) | (value & mask));
  return true;
}

bool Processor::read_saved_status(unsigned number) {
  if (!has_saved_status() || number == kPc) return false;
  registers_.r[number] = saved_status_[mode() & 0xf];
  return true;
}

bool Processor::change_state(uint32_t effect, uint32_t masks, std::optional<uint32_t> new_mode) {
  enum { kEnable = 2, kDisable };
  uint32_t status = registers_.status;
  status = effect == kEnable ? status & ~masks : effect == kDisable ? status | masks : status;
  if (is_privileged()) set_status((status & ~kModeBits) | new_mode.value_or(mode()));
  return true;
}

bool Processor::return_from_exception(uint32_t address, uint32_t status) {
  set_status(status);
  registers_.pc = address & (status & kThumb ? ~1U : ~3U);
  core_->clear_exclusive();
  return branched_ = true;
}

// As LDM and STM do, by the instruction's L and W bits. False after an abort, which has been taken.
bool Processor::transfer_words(const Instruction& it, uint64_t& base,
                               std::span<uint64_t* const> words, bool up, bool before) {
  const uint32_t size = 4 * words.size();
  const uint32_t start = (up ? base : base - size) + (up == before ? 4 : 0);
  const Use use = it.bit(20) ? Use::kRead : Use::kWrite;
  std::vector<uint32_t> values;
  for (const uint64_t* word : words) {
    const uint32_t address = (start & ~3U) + 4 * values.size();
    if (access(address, {reinterpret_cast<uint8_t*>(&values.emplace_back(*word)), 4}, use))
      continue;
    take_abort({Stop::kAbort, use, address});
    branched_ = true;
    return false;
  }
  if (it.bit(21)) base = static_cast<uint32_t>(up ? base + size : base - size);
  for (size_t i = 0; use == Use::kRead && i < words.size(); ++i) *words[i] = values[i];
  return true;
}

// LDM and STM with ^.
bool Processor::transfer_user_registers(const Instruction& it) {
  if (!has_saved_status()) return false;
  const bool returns = it.bit(20) && it.bit(kPc);
  uint64_t own_pc = pc() + 8;
  std::vector<uint64_t*> words;
  for (unsigned number = 0; number <= kPc; ++number) {
    if (it.bit(number))
      words.push_back(number == kPc ? &own_pc : &register_of(returns ? mode() : +kUser, number));
  }
  if (transfer_words(it, registers_.r[it.field(19, 16)], words, it.bit(23), it.bit(24)) && returns)
    return_from_exception(own_pc, saved_status_[mode() & 0xf]);
  return true;
}

// SRS and RFE.
bool Processor::save_or_return(const Instruction& it, bool up, bool before) {
  const bool returns = it.bit(20);
  if (returns ? !is_privileged() : !has_saved_status()) return false;
  uint64_t address = registers_.r[kLr], status = saved_status_[mode() & 0xf];
  uint64_t& base = returns ? registers_.r[it.field(19, 16)] : register_of(it.field(4, 0), kSp);
  if (transfer_words(it, base, std::array{&address, &status}, up, before) && returns)
    return_from_exception(address, status);
  return true;
}

}  // namespace drydock::soc::arm
