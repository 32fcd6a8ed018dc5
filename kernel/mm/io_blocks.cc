// Moving blocks through registers: to and from one FIFO port, or a window of device memory.
#include "kernel/mm/memory.h"
#include "linux/io.h"
#include "soc/bytes.h"

namespace drydock {
namespace {

// The buffer goes by way of the checked memmove(), so that an overrun of it is found.
template <class T>
void drain(T (*read)(const volatile void*), const volatile void* port, void* to, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const T value = read(port);
    linux_memmove(static_cast<T*>(to) + i, &value, sizeof value);
  }
}

template <class T>
void fill(void (*write)(T, volatile void*), volatile void* port, const void* from, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    T value;
    linux_memmove(&value, static_cast<const T*>(from) + i, sizeof value);
    write(value, port);
  }
}

// Device memory is reached in words where it can be, as on ARM.
template <class Word, class Byte>
void for_each_access(const volatile void* window, size_t size, Word word, Byte byte) {
  for (size_t at = 0; at < size;) {
    const bool whole = size - at >= 4 && (reinterpret_cast<uintptr_t>(window) + at) % 4 == 0;
    whole ? word(at) : byte(at);
    at += whole ? 4 : 1;
  }
}

}  // namespace

void readsb(const volatile void* port, void* to, size_t count) {
  drain(readb_relaxed, port, to, count);
}
void readsw(const volatile void* port, void* to, size_t count) {
  drain(readw_relaxed, port, to, count);
}
void readsl(const volatile void* port, void* to, size_t count) {
  drain(readl_relaxed, port, to, count);
}
void writesb(volatile void* port, const void* from, size_t count) {
  fill(writeb_relaxed, port, from, count);
}
void writesw(volatile void* port, const void* from, size_t count) {
  fill(writew_relaxed, port, from, count);
}
void writesl(volatile void* port, const void* from, size_t count) {
  fill(writel_relaxed, port, from, count);
}

// Drivers also use these on coherent memory, which works on ARM.
void memcpy_fromio(void* to, const volatile void* from, size_t size) {
  const char* window = static_cast<const char*>(const_cast<const void*>(from));
  if (!is_iomem_pointer(window)) return void(linux_memmove(to, window, size));
  char* bytes = static_cast<char*>(to);
  for_each_access(
      window, size, [=](size_t at) { readsl(window + at, bytes + at, 1); },
      [=](size_t at) { readsb(window + at, bytes + at, 1); });
}

void memcpy_toio(volatile void* to, const void* from, size_t size) {
  char* window = static_cast<char*>(const_cast<void*>(to));
  if (!is_iomem_pointer(window)) return void(linux_memmove(window, from, size));
  const char* bytes = static_cast<const char*>(from);
  for_each_access(
      window, size, [=](size_t at) { writesl(window + at, bytes + at, 1); },
      [=](size_t at) { writesb(window + at, bytes + at, 1); });
}

void memset_io(volatile void* to, int byte, size_t size) {
  char* window = static_cast<char*>(const_cast<void*>(to));
  if (!is_iomem_pointer(window)) return void(linux_memset(window, byte, size));
  for_each_access(
      window, size,
      [=](size_t at) { writel_relaxed(static_cast<u8>(byte) * 0x0101'0101U, window + at); },
      [=](size_t at) { writeb_relaxed(byte, window + at); });
}

}  // namespace drydock
