// The letters of a call's notation:
//   @ a directory's descriptor   o open()'s flags   p protection   m mmap()'s flags   s a signal
//   # octal   v a list of strings   . as its type suggests
// One that ends in `=` gives an address.
#include "kernel/user/trace.h"

#include <fmt/format.h>

#include <cstring>

#include "linux/fcntl.h"

namespace drydock {
namespace {

constexpr size_t kLongestData = 32, kLongestName = 256, kLongestList = 32;
constexpr unsigned long kLargestCount = 0xffff;

using Names = std::initializer_list<std::pair<unsigned long, const char*>>;

std::string flag_names(unsigned long value, std::string text, Names names) {
  for (const auto& [bit, name] : names) {
    if (value & bit) text += (text.empty() ? "" : "|") + std::string(name);
    value &= ~bit;
  }
  return value || text.empty() ? fmt::format("{}{}{:#x}", text, text.empty() ? "" : "|", value)
                               : text;
}

std::string address_text(unsigned long value) {
  return value ? fmt::format("{:#x}", value) : "NULL";
}

// With no `size`, up to a NUL.
std::string quoted(unsigned long address, std::optional<size_t> size) {
  std::string text = "\"";
  for (size_t i = 0; i != size; ++i) {
    u8 byte = 0;
    if (i == (size ? kLongestData : kLongestName)) return text + "\"...";
    if (!access_as_debugger(address + i, {&byte, 1}, false)) return address_text(address);
    if (!size && !byte) break;
    const size_t known = std::string_view("\n\t\r\"\\").find(static_cast<char>(byte));
    text += known != std::string::npos   ? std::string{'\\', "ntr\"\\"[known]}
            : byte < ' ' || byte >= 0x7f ? fmt::format("\\x{:02x}", byte)
                                         : std::string(1, static_cast<char>(byte));
  }
  return text + '"';
}

std::string string_list(unsigned long address) {
  std::vector<std::string> items;
  for (unsigned long item = 0; items.size() < kLongestList; address += long_size()) {
    if (!access_as_debugger(address, {reinterpret_cast<u8*>(&item), long_size()}, false) || !item)
      return fmt::format("[{}]", fmt::join(items, ", "));
    items.push_back(quoted(item, {}));
  }
  return fmt::format("[{}, ...]", fmt::join(items, ", "));
}

std::optional<std::string> in_notation(char letter, unsigned long value) {
  switch (letter) {
    case '@': return static_cast<int>(value) == AT_FDCWD ? std::optional("AT_FDCWD") : std::nullopt;
    case '#': return fmt::format("{:#o}", value);
    case 'v': return string_list(value);
    case 's':
      if (const char* name = sigabbrev_np(static_cast<int>(value)))
        return std::string("SIG") + name;
      return std::nullopt;
    case 'o':
      return flag_names(value & ~3UL,
                        std::array{"O_RDONLY", "O_WRONLY", "O_RDWR", "O_ACCMODE"}[value & 3],
                        {{O_CREAT, "O_CREAT"},
                         {O_EXCL, "O_EXCL"},
                         {O_NOCTTY, "O_NOCTTY"},
                         {O_TRUNC, "O_TRUNC"},
                         {O_APPEND, "O_APPEND"},
                         {O_NONBLOCK, "O_NONBLOCK"},
                         {040000, "O_DIRECTORY"},
                         {0100000, "O_NOFOLLOW"},
                         {0400000, "O_LARGEFILE"},
                         {O_CLOEXEC, "O_CLOEXEC"}});
    case 'p':
      return flag_names(value, value ? "" : "PROT_NONE",
                        {{1, "PROT_READ"}, {2, "PROT_WRITE"}, {4, "PROT_EXEC"}});
    case 'm':
      return flag_names(value, "",
                        {{0x1, "MAP_SHARED"},
                         {0x2, "MAP_PRIVATE"},
                         {0x10, "MAP_FIXED"},
                         {0x20, "MAP_ANONYMOUS"},
                         {0x800, "MAP_DENYWRITE"},
                         {0x4000, "MAP_NORESERVE"},
                         {0x20000, "MAP_STACK"}});
    default: return std::nullopt;
  }
}

std::string result_text(long result, bool is_address) {
  if (result == kNoResult) return "?";
  const int error = static_cast<int>(-result);
  if (result >= 0) return is_address ? address_text(result) : std::to_string(result);
  if (error == ERESTARTSYS || error == kRestartUnlessHandled) return "? (interrupted by a signal)";
  if (!strerrorname_np(error)) return fmt::format("-1 (errno {})", error);
  return fmt::format("-1 {} ({})", strerrorname_np(error), strerrordesc_np(error));
}

}  // namespace

CallTrace::CallTrace(const SystemCall* call, u32 number)
    : name_(call ? call->name : fmt::format("syscall_{}", number)),
      notation_(call ? call->notation : "") {}

void CallTrace::add(CallArguments::Kind kind, unsigned long value, unsigned long following) {
  using enum CallArguments::Kind;
  const size_t index = arguments_.size();
  if (kind == kOutput) output_ = {index, value};
  std::optional<std::string> text =
      in_notation(index < notation_.size() ? notation_[index] : '.', value);
  if (!text) {
    text = kind == kText                            ? quoted(value, {})
           : kind == kInput                         ? quoted(value, following)
           : kind == kPointer || kind == kOutput    ? address_text(value)
           : kind == kUnsigned && value > 9         ? address_text(value)
           : kind == kSize && value > kLargestCount ? address_text(value)
                                                    : std::to_string(static_cast<long>(value));
  }
  arguments_.push_back(*text);
}

void CallTrace::finish(long result) {
  if (output_ && result >= 0) arguments_[output_->first] = quoted(output_->second, result);
  call_trace(fmt::format("[pid {}] {}({}) = {}\n", cpu.current->pid, name_,
                         fmt::join(arguments_, ", "),
                         result_text(result, notation_.ends_with('='))));
}

}  // namespace drydock
