#include "tests/support/host.h"

#include "tools/drydock/build/builder.h"

namespace drydock::test {

Workspace::Workspace() : path_(scratch_.path() / "a földer") { fs::create_directory(path_); }

fs::path Workspace::write(const fs::path& name, std::string_view contents) const {
  fs::create_directories((path_ / name).parent_path());
  write_file(path_ / name, contents);
  return path_ / name;
}

fs::path Workspace::write_module(const fs::path& name, std::string_view body) const {
  return write(name,
               "#include <linux/module.h>\nMODULE_LICENSE(\"GPL\");\n" + std::string(body) + "\n");
}

ProcessResult Workspace::drydock(const Arguments& arguments) const {
  return run_process(Arguments{program()} + arguments, path_);
}

fs::path program() { return fs::read_symlink("/proc/self/exe").replace_filename("drydock"); }

fs::path source_path(const fs::path& relative) { return DRYDOCK_SOURCE / relative; }

testing::AssertionResult contains(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos)
    return testing::AssertionSuccess() << "found \"" << part << "\" in:\n" << text;
  return testing::AssertionFailure() << "no \"" << part << "\" in:\n" << text;
}

fs::path linux_tree() {
  const char* tree = std::getenv("DRYDOCK_LINUX");
  return tree ? tree : "";
}

void MainlineTest::SetUp() {
  if (!linux_tree().empty()) return;
  ASSERT_FALSE(std::getenv("CI")) << "CI must have Linux's source";
  GTEST_SKIP() << "needs Linux's source: set DRYDOCK_LINUX to what tools/mainline prints";
}

fs::path MainlineTest::build_mainline(const std::string& name, const std::vector<fs::path>& files) {
  BuildOptions options{.name = name, .linux_tree = linux_tree()};
  for (const fs::path& file : files) options.sources.push_back(linux_tree() / file);
  return build_modules(options).front().path;
}

}  // namespace drydock::test
