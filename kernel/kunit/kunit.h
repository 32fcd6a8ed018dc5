// Finds and runs the KUnit cases of loaded modules.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "kunit/test.h"

namespace drydock {

// In the order of loading, and then of the source.
std::vector<kunit_suite*> kunit_suites();

// A case can end the whole run, so each thing is told as it happens.
struct KunitListener {
  // `parameter` is empty for a case that has none.
  std::function<void(const std::string& parameter)> started;
  std::function<void(const std::string& text)> logged;
  std::function<void(kunit_status, const std::string& why_skipped)> ended;
};

// Runs the case once for each parameter, between the suite's suite_init() and suite_exit().
void run_kunit_case(kunit_suite& suite, const kunit_case& chosen, const KunitListener& listener);

// For the runner.
void release_resources(kunit& test);

}  // namespace drydock
