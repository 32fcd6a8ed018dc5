#include "net/tcp/segment.h"

#include <algorithm>

namespace drydock::tcp {

using soc::load_be16;
using soc::load_be32;

std::optional<Segment> Segment::parse(soc::Bytes bytes) {
  // It is built where the caller wants it: copying what has just been stored stalls the host's CPU.
  std::optional<Segment> parsed;
  const size_t header_size = bytes.size() < kHeaderSize ? 0 : (bytes[12] >> 4) * size_t{4};
  if (header_size < kHeaderSize || header_size > bytes.size()) return parsed;
  Segment& segment = parsed.emplace();
  segment.source_port = load_be16(bytes.data());
  segment.destination_port = load_be16(&bytes[2]);
  segment.sequence = {load_be32(&bytes[4])};
  segment.ack = {load_be32(&bytes[8])};
  segment.flags = bytes[13];
  segment.window = load_be16(&bytes[14]);
  segment.payload = bytes.subspan(header_size);
  for_each_option(bytes, [&segment](uint8_t kind, soc::Bytes value) {
    if (kind == kMssOption && value.size() == 2) segment.mss = load_be16(value.data());
    if (kind == kWindowScaleOption && value.size() == 1)
      segment.window_scale = std::min<uint8_t>(value[0], 14);  // RFC 7323 section 2.3
    if (kind == kSackPermittedOption && value.empty()) segment.sack_permitted = true;
    if (kind == kTimestampOption && value.size() == 8)
      segment.timestamps = {load_be32(value.data()), load_be32(&value[4])};
    for (; kind == kSackOption && value.size() >= 8 && segment.sack_count < segment.sacks.size();
         value = value.subspan(8)) {
      segment.sacks[segment.sack_count++] = {{load_be32(value.data())}, {load_be32(&value[4])}};
    }
  });
  return parsed;
}

size_t Segment::write_header(uint8_t* to) const {
  size_t size = 0;
  const auto put = [&](uint32_t word) {
    soc::store_be32(to + std::exchange(size, size + 4), word);
  };
  const auto option = [](Option kind, uint32_t length) { return kind << 8 | length; };
  constexpr uint32_t kPadding = kNoOperation << 8 | kNoOperation;
  put(uint32_t{source_port} << 16 | destination_port);
  put(sequence.value);
  put(ack.value);
  put(flags << 16 | window);
  put(0);
  if (mss) put(option(kMssOption, 4) << 16 | mss);
  const uint32_t permission = sack_permitted ? option(kSackPermittedOption, 2) : kPadding;
  if (timestamps) {
    put(permission << 16 | option(kTimestampOption, 10));
    put(timestamps->value);
    put(timestamps->echo);
  } else if (sack_permitted) {
    put(kPadding << 16 | permission);
  }
  if (window_scale) put(kNoOperation << 24 | option(kWindowScaleOption, 3) << 8 | *window_scale);
  if (sack_count) put(kPadding << 16 | option(kSackOption, 2 + 8 * sack_count));
  for (const Range& range : std::span(sacks).first(sack_count)) {
    put(range.start.value);
    put(range.end.value);
  }
  to[12] = size / 4 << 4;
  return size;
}

Segment Segment::reset() const {
  Segment answer{.source_port = destination_port, .destination_port = source_port};
  answer.flags = has(kAck) ? kRst : kRst | kAck;
  if (has(kAck)) {
    answer.sequence = ack;
  } else {
    answer.ack = end();
  }
  return answer;
}

}  // namespace drydock::tcp
