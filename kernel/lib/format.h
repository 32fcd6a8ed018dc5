// Small bridges between C's conventions and C++.
#pragma once

#include <string>

#include "linux/err.h"
#include "linux/sprintf.h"

namespace drydock {

// Formats as printk() does. `arguments` is left unread.
__printf(1, 0) std::string vformat(const char* format, va_list arguments);

// In a variadic function whose last named parameter is a format, the text that it makes.
#define FORMAT_ARGUMENTS(format)                        \
  ({                                                    \
    va_list arguments;                                  \
    va_start(arguments, format);                        \
    std::string formatted = vformat(format, arguments); \
    va_end(arguments);                                  \
    formatted;                                          \
  })

// ERR_PTR() that converts to any pointer type, as C's does.
struct ErrorPointer {
  long error;
  template <class T>
  operator T*() const {  // NOLINT(google-explicit-constructor)
    return static_cast<T*>(ERR_PTR(error));
  }
};

inline ErrorPointer error_pointer(long error) { return {error}; }

// The text of a %p conversion. `extension` points after the 'p' and is moved past what was used.
// `width` is the field width, which some extensions take as a length and so set to 0.
std::string format_pointer(const void* pointer, const char*& extension, int& width);

}  // namespace drydock
