// Tests that use the program as a user does, and the files that they need.
#pragma once

#include <gtest/gtest.h>

#include "tools/drydock/host/files.h"
#include "tools/drydock/host/process.h"

namespace drydock::test {

// The one for frames would hide the one for arguments.
using drydock::operator+;

// A temporary folder. Its name has a space and a letter outside ASCII, as users' folders do.
class Workspace {
 public:
  Workspace();

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }
  fs::path write(const fs::path& name, std::string_view contents) const;
  // A C file that includes <linux/module.h>, has a licence, and goes on with `body`.
  fs::path write_module(const fs::path& name, std::string_view body) const;

  // Runs the program in this folder.
  ProcessResult drydock(const Arguments& arguments) const;

 private:
  ScratchFolder scratch_;
  fs::path path_;
};

fs::path program();
fs::path source_path(const fs::path& relative);

testing::AssertionResult contains(const std::string& text, std::string_view part);

// The tree that tools/mainline unpacks, from DRYDOCK_LINUX. Empty if that is not set.
fs::path linux_tree();

// Tests that need Linux's source are skipped without it, except in CI.
class MainlineTest : public testing::Test {
 protected:
  void SetUp() override;
  // Builds files of the tree into one module, and returns its path.
  static fs::path build_mainline(const std::string& name, const std::vector<fs::path>& files);
};

}  // namespace drydock::test
