// What became of a test, or of a group of them.
#pragma once

#include <algorithm>

#include "kernel/check/findings.h"

namespace drydock {

struct Outcome {
  enum Status : uint8_t { kSkipped, kPassed, kFailed };  // A group has the greatest of its parts'.

  std::string name;
  Status status = kSkipped;
  std::string why_skipped;
  std::string log;
  std::vector<Finding> findings;
  std::vector<Outcome> parts;

  void add(Outcome part) {
    status = std::max(status, part.status);
    parts.push_back(std::move(part));
  }
  void fail(const std::string& why) {
    status = kFailed;
    log += why + "\n";
  }
};

// `all` has suites, which have cases, which may have one part for each parameter.
std::string to_ktap(const Outcome& all);
std::string to_junit(const Outcome& all);
std::string to_json(const Outcome& all);

}  // namespace drydock
