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

}  // namespace drydock
