// `drydock learn`, used as a learner would.
#include <algorithm>

#include "tests/support/host.h"

namespace drydock::test {
namespace {

void copy_solution(const Workspace& work, const std::string& lesson) {
  ASSERT_EQ(work.drydock({"learn", lesson, "--solution"}).status, 0);
  fs::copy(work / lesson / "solution", work / lesson,
           fs::copy_options::overwrite_existing | fs::copy_options::recursive);
}

std::vector<std::string> lesson_folders() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(source_path("drivers/lessons"))) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

class EachLesson : public testing::TestWithParam<std::string> {};

TEST_P(EachLesson, FailsEveryTaskAtTheStartAndPassesWhenSolved) {
  const Workspace work;
  const std::string& lesson = GetParam();
  EXPECT_TRUE(contains(work.drydock({"learn", lesson}).output, "## Exercise"));
  EXPECT_TRUE(read_file(work / lesson / "picture.png").starts_with("\x89PNG"));
  EXPECT_TRUE(contains(work.drydock({"learn", lesson, "--hint"}).output, "Hint 1: "));

  const ProcessResult started = work.drydock({"learn", lesson});
  EXPECT_TRUE(started.status == 1 || started.status == 3) << started.errors;
  EXPECT_EQ(started.errors, "");
  EXPECT_FALSE(contains(started.output, "  ok  "));
  // The first failure comes with its reason.
  const size_t after_first = started.output.find('\n', started.output.find("  FAIL  task 1"));
  EXPECT_EQ(started.output.substr(after_first, 9), "\n        ") << started.output;

  copy_solution(work, lesson);
  const ProcessResult solved = work.drydock({"learn", lesson});
  EXPECT_EQ(solved.status, 0) << solved.output;
  EXPECT_EQ(solved.errors, "");
}

INSTANTIATE_TEST_SUITE_P(Course, EachLesson, testing::ValuesIn(lesson_folders()),
                         [](const auto& each) { return each.param.substr(0, 2); });

TEST(Learn, KeepsProgressAndNeverOverwritesWork) {
  const Workspace work;
  const auto list = [&] { return work.drydock({"learn"}).output; };
  EXPECT_TRUE(contains(list(), " 3           Polymorphism"));
  work.drydock({"learn", "3"});
  EXPECT_FALSE(contains(read_file(work / "03-polymorphism/codec.c"), "STARTING_POINT"));
  EXPECT_TRUE(contains(list(), " 3  started  Polymorphism"));
  copy_solution(work, "03-polymorphism");
  fs::remove(work / "03-polymorphism/codec.h");
  const ProcessResult inside = run_process({program(), "learn", "3"}, work / "03-polymorphism");
  EXPECT_EQ(inside.status, 0) << inside.output << inside.errors;
  EXPECT_TRUE(contains(list(), " 3  passed   Polymorphism"));

  work.write("03-polymorphism/codec.c", "my own attempt");
  EXPECT_TRUE(contains(list(), " 3  edited "));
  EXPECT_EQ(work.drydock({"learn", "polymorphism"}).status, 1);
  EXPECT_EQ(work.drydock({"learn", "3", "--solution"}).status, 0);
  EXPECT_EQ(work.drydock({"learn", "3", "--report", "03-polymorphism/codec.c"}).status, 2);
  EXPECT_EQ(read_file(work / "03-polymorphism/codec.c"), "my own attempt");
}

TEST(Learn, RecordsTheStagesOfABoot) {
  const Workspace work;
  copy_solution(work, "16-boot");
  work.write("16-boot/dcd.cfg", "\xef\xbb\xbf" + read_file(work / "16-boot/dcd.cfg"));
  EXPECT_EQ(work.drydock({"learn", "16", "--trace", "/dev/full"}).status, 2);
  EXPECT_EQ(work.drydock({"learn", "16", "--trace", "t.json"}).status, 0);
  EXPECT_TRUE(contains(read_file(work / "t.json"), "boot ROM"));
}

TEST(Learn, NamesThePackageOfAMissingCrossCompiler) {
  const Workspace work;
  work.drydock({"learn", "15"});
  const ProcessResult result =
      run_process({"env", "PATH=/nowhere", program(), "learn", "15"}, work.path());
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.errors, "apt install gcc-arm-linux-gnueabihf"));
}

TEST(Learn, GivesHintsOneAtATimeAndRefusesUnknownLessons) {
  const Workspace work;
  const auto hint = [&] { return work.drydock({"learn", "10", "--hint"}).output; };
  EXPECT_FALSE(contains(hint(), "Hint 2"));
  EXPECT_TRUE(contains(hint(), "Hint 2"));
  EXPECT_TRUE(contains(hint(), "--solution"));
  EXPECT_EQ(work.drydock({"learn", "99"}).status, 2);
  EXPECT_EQ(work.drydock({"learn", "--hint"}).status, 2);
}

}  // namespace
}  // namespace drydock::test
