#include "tests/support/host.h"

namespace drydock::test {
namespace {

// Each script must print here what it printed on real Linux. `scripts/record` asks Linux.
class Script : public testing::TestWithParam<std::string> {};

TEST_P(Script, PrintsWhatLinuxDoes) {
  const fs::path folder = source_path("tests/shell/scripts");
  const ProcessResult result =
      Workspace().drydock({"run", folder / (GetParam() + ".script"), folder / "mailbox.c"});
  EXPECT_EQ(result.output, read_file(folder / (GetParam() + ".expected")));
  EXPECT_EQ(result.status, 0) << result.errors;
}

INSTANTIATE_TEST_SUITE_P(Run, Script, testing::Values("commands", "devices", "mounts"),
                         [](const auto& each) { return each.param; });

TEST(Run, TakesAScriptAsEditorsSaveIt) {
  const Workspace work;
  work.write("script", "\xef\xbb\xbfset -e\r\ncat data\r\nfalse\r\necho not reached");
  work.write("data", "bytes\r\n");
  const ProcessResult result = work.drydock({"run", "script", "data", "--json", "result.json"});
  EXPECT_EQ(result.output, "bytes\r\n");
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(read_file(work / "result.json"), "\"status\": 1"));
}

TEST(Run, NamesUnsupportedSyntaxBeforeRunningAnything) {
  for (const char* line :
       {"echo $HOME", "echo $(ls)", "ls *", "if true", "(ls)", "cat <<END", "a=b"}) {
    const ProcessResult result =
        Workspace().drydock({"run", "-c", std::string("echo early\n") + line});
    EXPECT_EQ(result.status, 2) << line;
    EXPECT_EQ(result.output, "");
    EXPECT_TRUE(contains(result.errors, "-c:2: unsupported syntax"));
  }
}

TEST(Run, ReportsAReaderThatNothingCanWake) {
  const ProcessResult result =
      Workspace().drydock({"run", "-c", "insmod mailbox.ko; cat /dev/mailbox",
                           source_path("tests/shell/scripts/mailbox.c")});
  EXPECT_EQ(result.status, 3);
  EXPECT_TRUE(contains(result.errors, "cat waits for ever"));
  EXPECT_TRUE(contains(result.errors, "mailbox.c:"));
}

TEST(Run, LeavesOutLinksToTheHostsFiles) {
  const Workspace work;
  work.write("secret", "private");
  work.write("folder/plain", "");
  fs::create_symlink("../secret", work / "folder/link");
  EXPECT_EQ(work.drydock({"run", "-c", "ls folder", "folder"}).output, "plain\n");
}

class MainlineSamples : public MainlineTest {
 protected:
  static void expect_output(const std::string& sample, const std::string& commands,
                            const std::string& expected) {
    const Workspace work;
    fs::copy_file(build_mainline("sample", {"samples/" + sample}), work / "sample.ko");
    const ProcessResult result =
        work.drydock({"run", "-c", "set -e; insmod sample.ko; " + commands + "; cd /; rmmod sample",
                      "sample.ko"});
    EXPECT_EQ(result.output, expected) << sample;
    EXPECT_EQ(result.status, 0) << result.errors;
  }
};

TEST_F(MainlineSamples, KobjectsKeepWhatIsWritten) {
  expect_output("kobject/kobject-example.c",
                "cd /sys/kernel/kobject_example; echo 7 > baz; cat foo baz", "0\n7\n");
  expect_output("kobject/kset-example.c",
                "cd /sys/kernel/kset_example; echo 9 > bar/foo; ls; cat bar/foo baz/foo",
                "bar\nbaz\nfoo\n9\n0\n");
}

TEST_F(MainlineSamples, FifosPassDataThroughProc) {
  expect_output("kfifo/bytestream-example.c",
                "echo abc > /proc/bytestream-fifo; cat /proc/bytestream-fifo", "abc\n");
  expect_output("kfifo/inttype-example.c", "echo abc > /proc/int-fifo; cat /proc/int-fifo",
                "abc\n");
  expect_output("kfifo/record-example.c", "echo abc > /proc/record-fifo; cat /proc/record-fifo",
                "abc\n");
  expect_output("kfifo/dma-example.c", "dmesg | grep -c 'test passed'", "1\n");
}

}  // namespace
}  // namespace drydock::test
