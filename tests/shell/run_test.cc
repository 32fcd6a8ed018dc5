#include <random>

#include "tests/support/host.h"

namespace drydock::test {
namespace {

std::string repeated(const std::string& text, int count) {
  std::string all;
  while (count--) all += text;
  return all;
}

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

TEST(Run, TakesEveryLineEndingButNotUtf16) {
  const Workspace work;
  work.write("my scripts/größe", "echo a\recho b\r\necho c");
  EXPECT_EQ(work.drydock({"run", "my scripts/größe"}).output, "a\nb\nc\n");
  EXPECT_EQ(work.drydock({"run", "-c", "echo a\r\n"}).output, "a\n");
  work.write("wide", std::string("\xff\xfel\0s\0", 6));
  EXPECT_TRUE(contains(work.drydock({"run", "wide"}).errors, "wide: this is UTF-16"));
}

TEST(Run, NamesTheLineOfAnOpenQuoteOrOfTooManyWords) {
  const Workspace work;
  EXPECT_TRUE(contains(work.drydock({"run", "-c", "ls\necho 'a\nls\nls"}).errors, "-c:2: a quote"));
  work.write("script", "ls\necho" + repeated(" a", 100'000));
  EXPECT_TRUE(contains(work.drydock({"run", "script"}).errors,
                       "script:2: a statement has more than 100000 words"));
}

TEST(Run, ReapsBackgroundJobsAndKeepsTheirStatus) {
  const Workspace work;
  work.write("script", "set -e; false & echo $!\n" + repeated("true &\n", 1100) + "set +e\n");
  const ProcessResult first = work.drydock({"run", "script"});
  ASSERT_EQ(first.errors.find("can't fork"), std::string::npos);
  work.write("script", read_file(work / "script") + "wait " + first.output + "echo $?");
  EXPECT_EQ(work.drydock({"run", "script"}).output, first.output + "1\n");
}

TEST(Run, CopiesAndRemovesADeepTree) {
  const std::string deep = repeated("/d", 2000);
  const ProcessResult result = Workspace().drydock(
      {"run", "-c",
       "set -e; mkdir -p a" + deep + "; cp -r a b; rmdir b" + deep + "; rm -r a b; ls"});
  EXPECT_EQ(result.output, "");
  EXPECT_EQ(result.status, 0) << result.errors;
}

TEST(Run, LinkingAndMovingHarmNoOtherFile) {
  const ProcessResult result = Workspace().drydock({"run", "-c", R"(
    echo kept > a; ln -f a .; ln -sf a ./a; ln -f absent a; ln -f a b && ln -f a b && cat b
    mount -t tmpfs none /mnt; ln -s /job/a /mnt/to; echo moved > from; mv from /mnt/to; cat a /mnt/to)"});
  EXPECT_EQ(result.output, "kept\nkept\nmoved\n") << result.errors;
}

TEST(Run, TailAndGrepAgreeWithTheHostsAcrossBlocks) {
  const Workspace work;
  std::mt19937 random(1);
  std::string text;
  while (text.size() < 200'000) text += std::string(random() % 50, 'a') + "\n\n\0b "[random() % 5];
  work.write("data", text + "end");
  for (const std::string command :
       {"tail -n 0", "tail -n 1", "tail -n 2500", "tail -n 9999", "tail -n +0", "tail -n +2500",
        "tail -c 70000", "tail -c +70000", "tail -c +999999", "head -n 2500", "grep -n b",
        "grep -cv b", "grep -o '^a'", "grep -o 'b*'", "grep -ow 'a*b'"}) {
    const std::string as_text = command.starts_with("grep") ? " -a" : "";
    EXPECT_TRUE(work.drydock({"run", "-c", "cat data | " + command, "data"}).output ==
                run_process({"sh", "-c", command + as_text + " data"}, work.path()).output)
        << command;
  }
}

TEST(Run, ComplaintsAndOutputShareAFileWithoutLoss) {
  const Workspace work;
  ASSERT_TRUE(run_process({"/sbin/mkfs.vfat", "-C", "card.img", "4000"}, work.path()).ok());
  const std::string script = "mount /dev/mmcblk0 /mnt; exec 3>&1 > /mnt/log 2>&1\n" +
                             repeated("cat absent & echo line &\n", 100) +
                             "wait; wc -l < /mnt/log >&3";
  EXPECT_EQ(work.drydock({"run", "--sd", "card.img", "-c", script}).output, "200\n");
}

TEST(Run, WritesToTheKernelsLogAtTheLevelThatIsSet) {
  const ProcessResult result = Workspace().drydock({"run", "-c", R"(
    echo '<7>hidden' > /dev/kmsg; echo 8 > /proc/sys/kernel/printk; echo '<7>100%s' > /dev/kmsg
    dmesg | grep -c '] hidden$'; cat /proc/sys/kernel/printk)"});
  EXPECT_EQ(result.output, "1\n8\t4\t1\t7\n");
  EXPECT_FALSE(contains(result.errors, "hidden"));
  EXPECT_TRUE(contains(result.errors, "] 100%s\n"));
}

TEST(Run, HasTheStandardStreamsInDev) {
  const ProcessResult result = Workspace().drydock(
      {"run", "-c", "echo complaint > /dev/stderr; echo piped | cat /dev/stdin > /dev/stdout"});
  EXPECT_EQ(result.output, "piped\n");
  EXPECT_TRUE(contains(result.errors, "complaint\n"));
}

TEST(Run, IpShowsOnlyTheFamilyThatIsAskedFor) {
  const std::string counts =
      "ip -4 address show lo | grep -c inet; ip address show lo | grep -c inet";
  EXPECT_EQ(Workspace().drydock({"run", "-c", counts}).output, "1\n2\n");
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
