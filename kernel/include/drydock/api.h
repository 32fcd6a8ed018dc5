/*
 * Lets one set of headers serve drivers, in C, and the kernel that implements them, in C++.
 *
 * The headers include each other with quotes. The C++ build finds them by -iquote, which leaves
 * <linux/...> to the host's C library, and sees them inside namespace drydock, where they may
 * reuse the C library's type names. What they declare is what modules may import.
 */
#pragma once

#include "drydock/config.h"

/* clang-format off */
#ifdef __cplusplus
#define API_BEGIN namespace drydock { extern "C" { _Pragma("GCC visibility push(default)")
#define API_END _Pragma("GCC visibility pop") } }
/* A name that is a keyword in C++, where it gains an underscore. */
#define KEYWORD(name) name##_
/* A function that the C library has too. In C++ and to the linker, it is linux_NAME. */
#define NOT_LIBC(name, parameters) linux_##name parameters
#else
#define API_BEGIN
#define API_END
#define KEYWORD(name) name
#define NOT_LIBC(name, parameters) name parameters __asm__("linux_" #name)
#endif
/* clang-format on */
