#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace drydock {

// Drops a byte-order mark, and makes every CRLF or lone CR a newline.
std::string with_plain_lines(std::string text);

// A decimal number of `unit`s. None unless that is from zero to ten million seconds.
std::optional<std::chrono::nanoseconds> parse_time(
    std::string_view text, std::chrono::seconds unit = std::chrono::seconds(1));

// The pieces between runs of the separators.
inline std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> pieces;
  for (size_t start = 0;
       (start = text.find_first_not_of(separators, start)) != std::string_view::npos;) {
    start += pieces.emplace_back(text.substr(start, text.find_first_of(separators, start) - start))
                 .size();
  }
  return pieces;
}

}  // namespace drydock
