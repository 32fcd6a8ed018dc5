#include "linux/text.h"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string>

#include "linux/slab.h"

namespace drydock {
namespace {

constexpr const char* kSpaces = " \t\n\v\f\r";

}  // namespace

unsigned long long simple_strtoull(const char* text, char** end, unsigned base) {
  // The C library would also take spaces and a sign.
  if (std::isalnum(static_cast<unsigned char>(*text)))
    return std::strtoull(text, end, static_cast<int>(base));
  if (end) *end = const_cast<char*>(text);
  return 0;
}

long long simple_strtoll(const char* text, char** end, unsigned base) {
  const bool negative = *text == '-';
  const unsigned long long magnitude = simple_strtoull(text + negative, end, base);
  return static_cast<long long>(negative ? -magnitude : magnitude);
}

int linux_sscanf(const char* text, const char* fmt, ...) {
  va_list arguments;
  va_start(arguments, fmt);
  const int converted = std::vsscanf(text, fmt, arguments);
  va_end(arguments);
  return std::max(converted, 0);
}

char* skip_spaces(const char* text) { return const_cast<char*>(text) + std::strspn(text, kSpaces); }

char* strim(char* text) {
  text[std::string_view(text).find_last_not_of(kSpaces) + 1] = '\0';
  return skip_spaces(text);
}

char* strreplace(char* text, char from, char to) {
  std::replace(text, text + std::strlen(text), from, to);
  return text;
}

size_t linux_strlcat(char* to, const char* from, size_t size) {
  const size_t used = std::strlen(to);
  BUG_ON(used >= size);
  sized_strscpy(to + used, from, size - used);
  return used + std::strlen(from);
}

char* kstrndup(const char* text, size_t most, gfp_t gfp) {
  return text ? kstrdup(std::string(text, strnlen(text, most)).c_str(), gfp) : nullptr;
}

void* memchr_inv(const void* in, int byte, size_t size) {
  const std::span bytes(static_cast<u8*>(const_cast<void*>(in)), size);
  const auto found =
      std::ranges::find_if(bytes, [byte](u8 each) { return each != static_cast<u8>(byte); });
  return found == bytes.end() ? nullptr : &*found;
}

int hex_to_bin(unsigned char digit) {
  if (!std::isxdigit(digit)) return -1;
  return std::isdigit(digit) ? digit - '0' : std::tolower(digit) - 'a' + 10;
}

int hex2bin(u8* to, const char* from, size_t size) {
  for (u8& byte : std::span(to, size)) {
    const int high = hex_to_bin(*from++);
    const int low = high < 0 ? high : hex_to_bin(*from++);
    if (low < 0) return -EINVAL;
    byte = high << 4 | low;
  }
  return 0;
}

char* bin2hex(char* to, const void* from, size_t size) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const u8 byte : std::span(static_cast<const u8*>(from), size)) {
    *to++ = kDigits[byte >> 4];
    *to++ = kDigits[byte & 0xf];
  }
  return to;
}

}  // namespace drydock
