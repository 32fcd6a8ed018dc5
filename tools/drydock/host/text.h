#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace drydock {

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
