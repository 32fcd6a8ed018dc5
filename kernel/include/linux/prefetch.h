/* Hints that memory will soon be read or written. */
#pragma once

#define prefetch(address)  __builtin_prefetch(address, 0)
#define prefetchw(address) __builtin_prefetch(address, 1)
