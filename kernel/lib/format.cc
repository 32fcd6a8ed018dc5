// printf() as the kernel has it.
#include "kernel/lib/format.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "linux/slab.h"

namespace drydock {
namespace {

constexpr int kWidest = 1 << 16;

class Formatter {
 public:
  Formatter(const char* format, va_list arguments) : next_(format) {
    va_copy(arguments_, arguments);
  }
  Formatter(const Formatter&) = delete;
  Formatter& operator=(const Formatter&) = delete;
  ~Formatter() { va_end(arguments_); }

  std::string run() && {
    while (*next_) {
      if (!accept('%')) {
        text_ += *next_++;
      } else if (!convert()) {
        break;
      }
    }
    return std::move(text_);
  }

 private:
  struct Spec {
    std::string_view flags;
    int width = 0;
    int precision = -1;
    size_t bytes = sizeof(int);

    bool has(char flag) const { return flags.find(flag) != std::string_view::npos; }
    bool left() const { return has('-') || width < 0; }
    size_t room(size_t used) const { return std::max<size_t>(std::abs(width), used) - used; }
  };

  bool accept(char wanted) { return *next_ == wanted && (++next_, true); }

  int read_number() {
    if (accept('*')) return std::clamp(va_arg(arguments_, int), -kWidest, kWidest);
    int value = 0;
    while (std::isdigit(static_cast<unsigned char>(*next_)))
      value = std::min(value * 10 + (*next_++ - '0'), kWidest);
    return value;
  }

  Spec read_spec() {
    Spec spec{{next_, std::strspn(next_, "-+ #0")}};
    next_ += spec.flags.size();
    spec.width = read_number();
    if (accept('.')) spec.precision = std::max(read_number(), 0);
    if (accept('h')) spec.bytes = accept('h') ? 1 : 2;
    while (accept('l') || accept('L') || accept('z') || accept('t')) spec.bytes = sizeof(long);
    return spec;
  }

  // False for a conversion that the kernel lacks, after which the arguments cannot be found.
  bool convert() {
    Spec spec = read_spec();
    switch (const char conversion = *next_++) {
      case '%': text_ += '%'; break;
      case 'c': pad(spec, std::string(1, static_cast<char>(va_arg(arguments_, int)))); break;
      case 's': put_string(spec, va_arg(arguments_, const char*)); break;
      case 'p': {
        const std::string text = format_pointer(va_arg(arguments_, const void*), next_, spec.width);
        pad(spec, text);
        break;
      }
      case 'd':
      case 'i':
      case 'u':
      case 'o':
      case 'x':
      case 'X': put_integer(spec, conversion); break;
      default: return false;
    }
    return true;
  }

  void pad(const Spec& spec, std::string_view field) {
    if (!spec.left()) text_.append(spec.room(field.size()), ' ');
    text_ += field;
    if (spec.left()) text_.append(spec.room(field.size()), ' ');
  }

  void put_string(const Spec& spec, const char* text) {
    if (reinterpret_cast<uintptr_t>(text) < PAGE_SIZE || IS_ERR(text))
      text = text ? "(efault)" : "(null)";
    pad(spec, {text, spec.precision < 0 ? std::strlen(text) : strnlen(text, spec.precision)});
  }

  void put_integer(const Spec& spec, char conversion) {
    const unsigned spare_bits = 64 - 8 * spec.bytes;
    u64 value = (spare_bits ? va_arg(arguments_, unsigned) : va_arg(arguments_, u64));
    value = value << spare_bits >> spare_bits;
    const int base = conversion == 'o' ? 8 : std::tolower(conversion) == 'x' ? 16 : 10;

    std::string field;
    if (conversion == 'd' || conversion == 'i') {
      const s64 extended = sign_extend64(value, static_cast<int>(63 - spare_bits));
      if (extended < 0) value = -static_cast<u64>(extended);
      field = extended < 0 ? "-" : spec.has('+') ? "+" : spec.has(' ') ? " " : "";
    } else if (spec.has('#')) {
      field = base == 16 ? "0x" : base == 8 && value ? "0" : "";
    }
    std::array<char, 22> digits{};
    const size_t count =
        std::to_chars(digits.begin(), digits.end(), value, base).ptr - digits.data();
    size_t zeros = std::max<size_t>(std::max(spec.precision, 0), count) - count;
    if (spec.has('0') && !spec.left()) zeros += spec.room(field.size() + zeros + count);
    field.append(zeros, '0').append(digits.data(), count);
    if (conversion == 'X') std::ranges::transform(field, field.begin(), ::toupper);
    pad(spec, field);
  }

  const char* next_;
  va_list arguments_;
  std::string text_;
};

// Copies what fits, and returns its length.
int copy_out(char* buffer, size_t size, const std::string& text) {
  if (!size) return 0;
  const size_t length = text.copy(buffer, size - 1);
  buffer[length] = '\0';
  return static_cast<int>(length);
}

int copy_and_measure(char* buffer, size_t size, const std::string& text) {
  copy_out(buffer, size, text);
  return static_cast<int>(text.size());
}

}  // namespace

std::string vformat(const char* format, va_list arguments) {
  return Formatter(format, arguments).run();
}

int linux_vsnprintf(char* buf, size_t size, const char* fmt, va_list args) {
  return copy_and_measure(buf, size, vformat(fmt, args));
}

int linux_snprintf(char* buf, size_t size, const char* fmt, ...) {
  return copy_and_measure(buf, size, FORMAT_ARGUMENTS(fmt));
}

int linux_sprintf(char* buf, const char* fmt, ...) {
  return copy_out(buf, INT_MAX, FORMAT_ARGUMENTS(fmt));
}

int vscnprintf(char* buf, size_t size, const char* fmt, va_list args) {
  return copy_out(buf, size, vformat(fmt, args));
}

int scnprintf(char* buf, size_t size, const char* fmt, ...) {
  return copy_out(buf, size, FORMAT_ARGUMENTS(fmt));
}

char* kvasprintf(gfp_t gfp, const char* fmt, va_list args) {
  return kstrdup(vformat(fmt, args).c_str(), gfp);
}

char* kasprintf(gfp_t gfp, const char* fmt, ...) {
  return kstrdup(FORMAT_ARGUMENTS(fmt).c_str(), gfp);
}

}  // namespace drydock
