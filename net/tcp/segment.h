// A TCP segment's header as values, and its form on the wire (RFC 9293 section 3.1).
#pragma once

#include <array>
#include <optional>
#include <utility>

#include "soc/bytes.h"

namespace drydock::tcp {

// Sequence numbers wrap, so only their differences mean anything (RFC 9293 section 3.4).
struct Sequence {
  uint32_t value = 0;

  Sequence operator+(size_t count) const { return {static_cast<uint32_t>(value + count)}; }
  Sequence& operator+=(size_t count) { return *this = *this + count; }
  Sequence previous() const { return {value - 1}; }
  int32_t operator-(Sequence other) const { return static_cast<int32_t>(value - other.value); }
  bool operator==(const Sequence&) const = default;
  auto operator<=>(Sequence other) const { return *this - other <=> 0; }
};

struct Range {
  Sequence start;
  Sequence end;
};

enum Flags : uint8_t { kFin = 1, kSyn = 2, kRst = 4, kPsh = 8, kAck = 16 };

enum Option : uint8_t {
  kEndOfOptions = 0,
  kNoOperation = 1,
  kMssOption = 2,
  kWindowScaleOption = 3,
  kSackPermittedOption = 4,
  kSackOption = 5,
  kTimestampOption = 8,
};

inline constexpr size_t kHeaderSize = 20;
inline constexpr size_t kLongestHeader = 60;
inline constexpr size_t kChecksumOffset = 16;

struct Timestamps {
  uint32_t value;
  uint32_t echo;
};

struct Segment {
  // Nothing if the header's length does not fit. Malformed options end the list, as on Linux.
  static std::optional<Segment> parse(soc::Bytes bytes);
  // Writes the header with a checksum of 0, and returns its size.
  size_t write_header(uint8_t* to) const;

  bool has(Flags flag) const { return flags & flag; }
  bool opens() const { return (flags & (kSyn | kAck | kRst)) == kSyn; }
  // SYN and FIN each take a sequence number.
  Sequence end() const { return sequence + (payload.size() + has(kSyn) + has(kFin)); }
  // The answer when there is no connection (RFC 9293 section 3.10.7.1).
  Segment reset() const;

  uint16_t source_port = 0;
  uint16_t destination_port = 0;
  Sequence sequence;
  Sequence ack;
  uint8_t flags = 0;
  uint16_t window = 0;
  uint16_t mss = 0;
  std::optional<uint8_t> window_scale;
  bool sack_permitted = false;
  std::optional<Timestamps> timestamps;
  uint8_t sack_count = 0;
  std::array<Range, 4> sacks{};
  soc::Bytes payload;
};

// Calls visit(kind, value) for each option of a header whose length has been checked.
template <class Byte, class Visit>
void for_each_option(std::span<Byte> header, Visit visit) {
  std::span<Byte> rest = header.first((header[12] >> 4) * size_t{4}).subspan(kHeaderSize);
  while (rest.size() >= 2 && rest[0] != kEndOfOptions) {
    const size_t size = rest[0] == kNoOperation ? 1 : rest[1];
    if (rest[0] != kNoOperation) {
      if (size < 2 || size > rest.size()) return;
      visit(rest[0], rest.subspan(2, size - 2));
    }
    rest = rest.subspan(size);
  }
}

}  // namespace drydock::tcp
