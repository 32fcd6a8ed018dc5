// Results as JSON. The library is slow to compile, so include this only from a file that does
// nothing else.
#pragma once

#include <nlohmann/json.hpp>

#include "kernel/check/findings.h"

namespace drydock {

using Json = nlohmann::ordered_json;

// A driver's message or a file's name may be any bytes at all.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline Json findings_json(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& each : findings) {
    list.push_back(
        {{"kind", each.kind}, {"file", each.file}, {"line", each.line}, {"message", each.message}});
  }
  return list;
}

}  // namespace drydock
