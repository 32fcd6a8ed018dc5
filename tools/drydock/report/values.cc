#include "tools/drydock/report/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "kernel/mm/memory.h"
#include "linux/err.h"
#include "linux/limits.h"

namespace drydock {
namespace {

constexpr size_t kMostBytes = 32;
constexpr size_t kLongestText = 64;

std::string quoted(uintptr_t address, size_t longest, bool is_checked) {
  std::string text;
  for (; text.size() < longest && (is_checked || DebugInfo::is_readable(address, 1)) &&
         *bytes_at(address);
       ++address)
    text += *bytes_at(address);
  return '"' + text + (text.size() == kLongestText ? "…\"" : "\"");
}

// A host address differs from run to run, so it is never shown.
std::string address_text(DebugInfo& info, uintptr_t value, bool is_function) {
  if (!value) return "NULL";
  if (IS_ERR(bytes_at(value))) return fmt::format("ERR_PTR({})", static_cast<intptr_t>(value));
  const auto low = static_cast<uint32_t>(value);
  if (is_iomem_pointer(bytes_at(value))) return fmt::format("registers at {:#010x}", low);
  if (is_coherent_pointer(bytes_at(value)))
    return fmt::format("{:#010x}, uncached", virt_to_phys(bytes_at(value)));
  if (value == low || is_dram_pointer(bytes_at(value))) return fmt::format("{:#010x}", low);
  const std::string symbol = info.symbol_at(value);
  return symbol.empty() ? "kernel memory" : is_function ? symbol : "&" + symbol;
}

}  // namespace

std::string number_text(DebugInfo& info, const Type::Member& member, uintptr_t address) {
  const Type& type = member.type->plain();
  const unsigned bits = member.bits ? member.bits : 8 * type.size;
  if (!bits) return "";
  uint64_t raw = 0;
  std::memcpy(&raw, bytes_at(address), std::min<size_t>((member.first_bit + bits + 7) / 8, 8));
  raw = raw >> member.first_bit << (64 - bits);
  const uint64_t value = raw >> (64 - bits);
  const int64_t signed_value = static_cast<int64_t>(raw) >> (64 - bits);
  if (type.kind == Type::kBool) return value ? "true" : "false";
  if (type.enumerators.contains(signed_value)) return type.enumerators.at(signed_value);
  if (type.kind == Type::kSigned) return std::to_string(signed_value);
  if (value > U32_MAX && DebugInfo::is_readable(value, 1)) return address_text(info, value, false);
  return value <= U16_MAX ? std::to_string(value) : fmt::format("{:#x}", value);
}

std::string pointer_text(DebugInfo& info, const Type& target, uintptr_t value) {
  return target.name == "char" && DebugInfo::is_readable(value, 1)
             ? quoted(value, kLongestText, false)
             : address_text(info, value, target.kind == Type::kFunction);
}

std::string string_text(uintptr_t address, size_t size) {
  return quoted(address, std::min(size, kLongestText), true);
}

std::string bytes_text(uintptr_t address, size_t size) {
  std::string text;
  for (size_t i = 0; i < std::min(size, kMostBytes); ++i)
    text += fmt::format("{:02x} ", static_cast<uint8_t>(bytes_at(address)[i]));
  return size > kMostBytes ? text + "…" : text;
}

}  // namespace drydock
