// Each buggy driver in bugs/ is reported at its marked lines and no others, and its twin is silent.
#include <fstream>
#include <map>

#include "tests/check/findings_seen.h"
#include "tools/drydock/status.h"

namespace drydock::test {
namespace {

// By case.
std::map<std::string, std::set<std::string>> marked_lines(const fs::path& source) {
  std::map<std::string, std::set<std::string>> marks;
  std::ifstream lines(source);
  int number = 0;
  for (std::string line; ++number, std::getline(lines, line);) {
    const std::vector<std::string> words = split(line, " \t");
    if (line.starts_with("CASE(")) marks[line.substr(5, line.size() - 6)];
    for (size_t i = 0; i + 3 < words.size(); ++i) {
      if (words[i] != "/*" || !words[i + 1].ends_with(':') || words[i + 3] != "*/") continue;
      marks[words[i + 1].substr(0, words[i + 1].size() - 1)].insert(std::to_string(number) + ": " +
                                                                    words[i + 2]);
    }
  }
  return marks;
}

class Bugs : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const ProcessResult built =
        here_.drydock({"build", source_, "-I", source_path("drivers/net/enet"), "-o", "bugs.ko"});
    ASSERT_TRUE(built.ok()) << built.errors;
  }

  ProcessResult run(const std::string& name, const Arguments& more) const {
    return here_.drydock(
        Arguments{"sweep", "--only", "plain", "-m", "bugs.ko", "--param", "bugs.which=" + name} +
        more);
  }

  Workspace here_;
  fs::path source_ = source_path("tests/check/bugs/" + GetParam() + ".c");
};

TEST_P(Bugs, AreReportedAndTheirTwinsAreSilent) {
  const auto cases = marked_lines(source_);
  ASSERT_FALSE(cases.empty());
  for (const auto& [name, expected] : cases) {
    const ProcessResult buggy = run(name, {});
    EXPECT_EQ(buggy.status, kFindings) << name;
    EXPECT_EQ(findings_seen(buggy, source_), expected) << name << "\n" << buggy.errors;
    const ProcessResult twin = run(name, {"--param", "bugs.fixed=1"});
    EXPECT_EQ(twin.status, kSuccess) << name << "\n" << twin.errors;
  }
}

INSTANTIATE_TEST_SUITE_P(Check, Bugs, testing::Values("memory", "locking", "hardware", "network"),
                         [](const auto& each) { return each.param; });

constexpr const char* kUseAfterFree = R"(#include <linux/slab.h>
static int __init start(void)
{
	int *count = kzalloc(sizeof(*count), GFP_KERNEL);
	if (!count) return -ENOMEM;
	kfree(count);
	return READ_ONCE(*count) * 0;
}
module_init(start);)";

TEST(Finding, CitesEachPlaceWithItsSource) {
  const Workspace here;
  const std::string file = here.write_module("late.c", kUseAfterFree);
  const ProcessResult run = here.drydock({"sweep", "--only", "plain", "-m", "late.c"});
  EXPECT_TRUE(contains(
      run.errors, file +
                      ":9: use-after-free: reads 4 bytes at offset 0 of a freed object of 4 bytes\n"
                      "    9 | \treturn READ_ONCE(*count) * 0;\n" +
                      file + ":8: note: freed here\n    8 | \tkfree(count);\n" + file +
                      ":6: note: allocated here\n"));
  EXPECT_TRUE(contains(run.errors, "  found in task init, at 0."));
  EXPECT_TRUE(contains(run.errors, "sweep --only plain -m late.c\n"));
}

TEST(Finding, IsNotMadeWithChecksOffOrIfItIsKnown) {
  const Workspace here;
  here.write_module("late.c", kUseAfterFree);
  const auto status = [&](const Arguments& more) {
    return here.drydock(Arguments{"sweep", "--only", "plain", "-m", "late.c"} + more).status;
  };
  EXPECT_EQ(status({"--checks", "off"}), kSuccess);
  EXPECT_EQ(status({"--known", here.write("a", "# Ours\r\nlate.c:9: use-after-free\r\n")}),
            kSuccess);
  EXPECT_EQ(status({"--known", here.write("b", "late.c: use-after-free")}), kSuccess);
  EXPECT_EQ(status({"--known", here.write("c", "late.c:8: use-after-free\nate.c: use-after-free")}),
            kFindings);
  EXPECT_EQ(status({"--known", here.write("d", "late.c:9: oops")}), kBadInput);
}

TEST(Finding, EndsACrashWithTheOutputsWritten) {
  const Workspace here;
  here.write_module("deep.c", R"(static volatile int deeper = 1;
static noinline int descend(int depth) { return deeper ? descend(depth + 1) ^ deeper : depth; }
static int __init start(void) { return descend(0); }
module_init(start);)");
  const ProcessResult run = here.drydock(
      {"sweep", "--only", "plain", "-m", "deep.c", "--checks", "off", "--json", "out"});
  EXPECT_EQ(run.status, kFindings);
  EXPECT_TRUE(contains(read_file(here / "out"), "overflows its stack"));
}

}  // namespace
}  // namespace drydock::test
