// The extensions of %p, which linux/sprintf.h lists.
#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

#include "kernel/lib/format.h"
#include "kernel/module/loader.h"
#include "linux/ioport.h"
#include "linux/mm.h"
#include "linux/of.h"

namespace drydock {
namespace {

constexpr int kMostHexBytes = 64;

std::string hex_bytes(const void* bytes, size_t count, std::string_view separator) {
  return fmt::format("{:02x}",
                     fmt::join(std::span(static_cast<const u8*>(bytes), count), separator));
}

// Host addresses differ from run to run, so the hash is of the order in which they were first seen.
std::string hashed(const void* pointer) {
  if (!pointer || IS_ERR(pointer))
    return fmt::format("{:016x}", reinterpret_cast<uintptr_t>(pointer));
  static std::map<const void*, u32> order;
  return fmt::format("{:016x}",
                     order.try_emplace(pointer, order.size() + 1).first->second * 0x9e3779b1U);
}

std::string error_name(const void* pointer) {
  if (!IS_ERR(pointer)) return hashed(pointer);
  const int error = static_cast<int>(-PTR_ERR(pointer));
  const char* name = error == EPROBE_DEFER  ? "EPROBE_DEFER"
                     : error == ENOTSUPP    ? "ENOTSUPP"
                     : error == ERESTARTSYS ? "ERESTARTSYS"
                     : error == ENOIOCTLCMD ? "ENOIOCTLCMD"
                                            : strerrorname_np(error);
  return "-" + (name ? name : std::to_string(error));
}

std::string mac_address(const u8* address, std::string_view kind) {
  std::array<u8, 6> bytes{};
  std::copy_n(address, bytes.size(), bytes.begin());
  if (kind.ends_with('R')) std::ranges::reverse(bytes);
  return hex_bytes(bytes.data(), bytes.size(),
                   kind[0] == 'm'        ? ""
                   : kind.ends_with('F') ? "-"
                                         : ":");
}

std::string ip_address(const u8* address, std::string_view kind) {
  if (kind.substr(1).starts_with('4')) {
    std::array<u8, 4> bytes{address[0], address[1], address[2], address[3]};
    if (kind.ends_with('h') || kind.ends_with('l')) std::ranges::reverse(bytes);
    return fmt::format(fmt::runtime(kind[0] == 'i' ? "{:03}" : "{}"), fmt::join(bytes, "."));
  }
  if (kind == "I6c") {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return inet_ntop(AF_INET6, address, text.data(), text.size());
  }
  std::string text;
  for (size_t i = 0; i < 16; i += 2)
    text += (i && kind[0] == 'I' ? ":" : "") + hex_bytes(address + i, 2, "");
  return text;
}

std::string uuid(const u8* bytes, std::string_view kind) {
  std::array<u8, 16> ordered{};
  std::copy_n(bytes, ordered.size(), ordered.begin());
  std::string text;
  size_t at = 0;
  for (const size_t size : {4, 2, 2, 2, 6}) {
    if (at < 8 && (kind == "Ul" || kind == "UL"))
      std::ranges::reverse(std::span(&ordered[at], size));
    text += (at ? "-" : "") + hex_bytes(&ordered[at], size, "");
    at += size;
  }
  if (kind == "UB" || kind == "UL") std::ranges::transform(text, text.begin(), ::toupper);
  return text;
}

std::string resource_text(const resource& res, bool decoded) {
  const unsigned long type = resource_type(&res);
  const bool is_address = type == IORESOURCE_MEM || type == IORESOURCE_IO;
  const auto number = [&](resource_size_t value) {
    return is_address ? fmt::format("{:#0{}x}", value, type == IORESOURCE_MEM ? 10 : 6)
                      : std::to_string(value);
  };
  const char* name = type == IORESOURCE_MEM   ? "mem"
                     : type == IORESOURCE_IO  ? "io "
                     : type == IORESOURCE_IRQ ? "irq"
                                              : "dma";
  return fmt::format("[{} {}{}{}]", name, number(res.start),
                     res.start == res.end ? "" : "-" + number(res.end),
                     decoded ? "" : fmt::format(" flags {:#x}", res.flags));
}

std::string node_path(const device_node* node) {
  if (!node->parent) return "/";
  return (node->parent->parent ? node_path(node->parent) : "") + "/" + node->full_name;
}

std::string bitmap_as_list(const unsigned long* map, unsigned long bits) {
  std::string text;
  for (unsigned long first = find_first_bit(map, bits); first < bits;) {
    const unsigned long end = find_next_zero_bit(map, bits, first);
    text += (text.empty() ? "" : ",") + std::to_string(first);
    if (end > first + 1) text += "-" + std::to_string(end - 1);
    first = find_next_bit(map, bits, end);
  }
  return text;
}

std::string bitmap_as_hex(const unsigned long* map, int bits) {
  std::string text;
  while (bits > 0) {
    const int size = (bits - 1) % 32 + 1;
    bits -= size;
    text +=
        fmt::format("{:0{}x}{}", map[BIT_WORD(bits)] >> bits % BITS_PER_LONG & GENMASK(size - 1, 0),
                    DIV_ROUND_UP(size, 4), bits ? "," : "");
  }
  return text;
}

// The extensions that read what the pointer points to.
std::string format_object(const void* object, std::string_view kind, int& width) {
  if (reinterpret_cast<uintptr_t>(object) < PAGE_SIZE || IS_ERR(object))
    return object ? "(efault)" : "(null)";
  const auto* bytes = static_cast<const u8*>(object);
  const auto* node = static_cast<const device_node*>(object);
  const auto* map = static_cast<const unsigned long*>(object);
  switch (kind[0]) {
    case 'M':
    case 'm': return mac_address(bytes, kind);
    case 'I':
    case 'i': return ip_address(bytes, kind);
    case 'U': return uuid(bytes, kind);
    case 'a': return fmt::format("{:#010x}", *static_cast<const phys_addr_t*>(object));
    case 'N': return fmt::format("{:#018x}", *static_cast<const u64*>(object));
    case 'R':
    case 'r': return resource_text(*static_cast<const resource*>(object), kind[0] == 'R');
    case 'O': return kind == "OFn" ? node->name : kind == "OFP" ? node->full_name : node_path(node);
    case 'b':
      return kind == "bl" ? bitmap_as_list(map, std::exchange(width, 0))
                          : bitmap_as_hex(map, std::exchange(width, 0));
    case 'h':
      return hex_bytes(bytes, std::clamp(std::exchange(width, 0), 0, kMostHexBytes),
                       kind == "hC"   ? ":"
                       : kind == "hD" ? "-"
                       : kind == "hN" ? ""
                                      : " ");
    default: {
      const auto* nested = static_cast<const va_format*>(object);
      return vformat(nested->fmt, *nested->va);
    }
  }
}

}  // namespace

std::string format_pointer(const void* pointer, const char*& extension, int& width) {
  const char* start = extension;
  while (std::isalnum(static_cast<unsigned char>(*extension))) ++extension;
  const std::string_view kind(start, extension);
  if (kind.empty()) return hashed(pointer);
  if (std::strchr("MmIiUaNRrObhV", kind[0])) return format_object(pointer, kind, width);
  switch (kind[0]) {
    case 'x': return fmt::format("{:016x}", reinterpret_cast<uintptr_t>(pointer));
    case 'e': return error_name(pointer);
    case 'S':
    case 's': return symbol_text(pointer, kind[0] == 'S').value_or(hashed(pointer));
    default: return hashed(pointer);
  }
}

}  // namespace drydock
