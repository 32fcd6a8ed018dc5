#include "linux/string.h"

#include <string_view>

#include "linux/slab.h"

namespace drydock {
namespace {

std::string_view without_newline(std::string_view text) {
  return text.substr(0, text.size() - text.ends_with('\n'));
}

}  // namespace

ssize_t sized_strscpy(char* to, const char* from, size_t size) {
  if (!size) return -E2BIG;
  const size_t length = strnlen(from, size);
  const size_t copied = length < size ? length : size - 1;
  std::memmove(to, from, copied);
  to[copied] = '\0';
  return copied == length ? static_cast<ssize_t>(length) : -E2BIG;
}

bool sysfs_streq(const char* a, const char* b) { return without_newline(a) == without_newline(b); }

int match_string(const char* const* array, size_t count, const char* string) {
  for (size_t i = 0; i < count && array[i]; ++i) {
    if (std::strcmp(array[i], string) == 0) return static_cast<int>(i);
  }
  return -EINVAL;
}

char* kstrdup(const char* text, gfp_t gfp) {
  return text ? static_cast<char*>(kmemdup(text, std::strlen(text) + 1, gfp)) : nullptr;
}

void* kmemdup(const void* from, size_t size, gfp_t gfp) {
  void* copy = kmalloc(size, gfp);
  return copy && size ? std::memcpy(copy, from, size) : copy;
}

int __sysfs_match_string(const char* const* array, size_t count, const char* string) {
  for (size_t i = 0; i < count && array[i]; ++i) {
    if (sysfs_streq(array[i], string)) return static_cast<int>(i);
  }
  return -EINVAL;
}

char* strnchr(const char* text, size_t most, int wanted) {
  const size_t size = std::min(strnlen(text, most) + 1, most);
  const size_t at = std::string_view(text, size).find(static_cast<char>(wanted));
  return at == std::string_view::npos ? nullptr : const_cast<char*>(text) + at;
}

char* strnstr(const char* text, const char* wanted, size_t most) {
  const size_t at = std::string_view(text, strnlen(text, most)).find(wanted);
  return at == std::string_view::npos ? nullptr : const_cast<char*>(text) + at;
}

char* kmemdup_nul(const char* bytes, size_t size, gfp_t gfp) {
  auto* copy = static_cast<char*>(bytes ? kzalloc(size_add(size, 1), gfp) : nullptr);
  if (copy) std::copy_n(bytes, size, copy);
  return copy;
}

}  // namespace drydock
