#include "linux/kstrtox.h"

#include <cctype>
#include <charconv>
#include <limits>
#include <string_view>

#include "linux/errno.h"

namespace drydock {
namespace {

unsigned take_base(std::string_view& text, unsigned base) {
  const bool has_0x = text.starts_with("0x") || text.starts_with("0X");
  if (!base) {
    const bool hex =
        has_0x && text.size() > 2 && std::isxdigit(static_cast<unsigned char>(text[2]));
    base = hex ? 16 : text.starts_with('0') ? 8 : 10;
  }
  if (base == 16 && has_0x) text.remove_prefix(2);
  return base;
}

template <class T>
int parse(std::string_view text, unsigned base, T* result) {
  const bool negative = std::is_signed_v<T> && text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.ends_with('\n')) text.remove_suffix(1);
  base = take_base(text, base);
  if (base < 2 || base > 16) return -EINVAL;
  u64 magnitude = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), magnitude, static_cast<int>(base));
  if (error == std::errc::result_out_of_range) return -ERANGE;
  if (error != std::errc() || end != text.end()) return -EINVAL;
  if (magnitude > u64{std::numeric_limits<T>::max()} + negative) return -ERANGE;
  *result = static_cast<T>(negative ? -magnitude : magnitude);
  return 0;
}

}  // namespace

int kstrtoull(const char* text, unsigned base, u64* result) { return parse(text, base, result); }
int kstrtoll(const char* text, unsigned base, s64* result) { return parse(text, base, result); }
int kstrtoul(const char* text, unsigned base, unsigned long* result) {
  return parse(text, base, result);
}
int kstrtol(const char* text, unsigned base, long* result) { return parse(text, base, result); }
int kstrtouint(const char* text, unsigned base, unsigned* result) {
  return parse(text, base, result);
}
int kstrtoint(const char* text, unsigned base, int* result) { return parse(text, base, result); }
int kstrtou16(const char* text, unsigned base, u16* result) { return parse(text, base, result); }
int kstrtos16(const char* text, unsigned base, s16* result) { return parse(text, base, result); }
int kstrtou8(const char* text, unsigned base, u8* result) { return parse(text, base, result); }
int kstrtos8(const char* text, unsigned base, s8* result) { return parse(text, base, result); }

int kstrtobool(const char* text, bool* result) {
  if (!text || !*text) return -EINVAL;
  const bool on_or_off = text[0] == 'o' || text[0] == 'O';
  const auto is_among = [letter = text[on_or_off]](std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
  };
  const bool yes = is_among(on_or_off ? "nN" : "yYtT1");
  if (!yes && !is_among(on_or_off ? "fF" : "nNfF0")) return -EINVAL;
  *result = yes;
  return 0;
}

}  // namespace drydock
