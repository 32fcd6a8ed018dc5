// The two kinds of test: a KUnit case and a script.
#pragma once

#include "tools/drydock/test/children.h"
#include "tools/drydock/test/outcome.h"
#include "tools/drydock/test/project.h"

namespace drydock {

struct TestCase {
  std::string suite;
  std::string name;
  std::function<int()> job;  // Runs in a child.
  fs::path expected;         // What it must print, if this file exists.
};

// Boots the project's board once, to ask its modules. Throws if that fails.
std::vector<TestCase> find_cases(const Project& project);

// Runs a case of one of these projects again, to record it, if that is wanted.
void record_case(const TestCase& test, std::span<Project> projects,
                 const RecordingOptions& recording);

Outcome judge(const TestCase& test, const ChildResult& result);

}  // namespace drydock
