#include "tools/drydock/host/text.h"

#include <charconv>

namespace drydock {

std::string with_plain_lines(std::string text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  size_t kept = 0;
  for (size_t at = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; at < text.size();
       ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
  return text;
}

std::optional<std::chrono::nanoseconds> parse_time(std::string_view text,
                                                   std::chrono::seconds unit) {
  constexpr std::chrono::seconds kLongest{10'000'000};
  double count = -1;
  if (std::from_chars(text.begin(), text.end(), count).ptr != text.end() || !(count >= 0) ||
      count * unit > kLongest)
    return std::nullopt;
  return duration_cast<std::chrono::nanoseconds>(count * unit);
}

}  // namespace drydock
