// The projects that `drydock new` writes, used as their READMEs say.
#include "tests/support/host.h"

namespace drydock::test {
namespace {

class Scaffold : public testing::TestWithParam<std::string> {};

TEST_P(Scaffold, PassesItsTestsAndASweep) {
  const Workspace work;
  ASSERT_EQ(work.drydock({"new", GetParam(), "my-part"}).status, 0);
  const ProcessResult tested = work.drydock({"test", "my-part"});
  EXPECT_EQ(tested.status, 0) << tested.output << tested.errors;
  EXPECT_TRUE(contains(tested.output, "ok 1 my_part\n"));
  EXPECT_TRUE(contains(tested.output, "ok 2 my-part-scripts\n"));
  const ProcessResult swept =
      work.drydock({"sweep", "-m", "my-part", "--model", "my-part/my_part.cc", "--overlay",
                    "my-part/my_part.dtso"});
  EXPECT_EQ(swept.status, 0) << swept.output << swept.errors;
}

INSTANTIATE_TEST_SUITE_P(Kinds, Scaffold, testing::Values("net", "char", "platform", "i2c"),
                         [](const auto& each) { return each.param; });

TEST(New, OverwritesNothingAndRefusesBadNames) {
  const Workspace work;
  work.write("mine/mine.c", "my work");
  EXPECT_EQ(work.drydock({"new", "net", "mine"}).status, 2);
  EXPECT_EQ(read_file(work / "mine/mine.c"), "my work");
  EXPECT_EQ(work.drydock({"new", "net", "9 lives"}).status, 2);
  EXPECT_EQ(work.drydock({"new", "usb", "other"}).status, 2);
}

TEST(Tutorial, ShowsOnlyCodeThatIsTested) {
  const std::string page = read_file(source_path("docs/models.md"));
  const std::string model = read_file(source_path("templates/models/platform.cc"));
  constexpr std::string_view kOpening = "```cpp\n";
  size_t blocks = 0;
  for (size_t at = 0; (at = page.find(kOpening, at)) != std::string::npos; ++blocks) {
    at += kOpening.size();
    EXPECT_TRUE(contains(model, page.substr(at, page.find("```", at) - at)));
  }
  EXPECT_GT(blocks, 0);
}

}  // namespace
}  // namespace drydock::test
