// `drydock test` on scripts, and what it does with its results.
#include "tests/support/host.h"

namespace drydock::test {
namespace {

TEST(Scripts, FailOnAStatusOrOnOtherOutput) {
  const Workspace work;
  work.write("good.sh", "echo one\r\n");
  work.write("good.expected", "\xef\xbb\xbfone");
  work.write("differs.sh", "echo one");
  work.write("differs.expected", "two\r\n");
  work.write("ends.sh", "exit 4");
  const ProcessResult result = work.drydock({"test", "good.sh", "differs.sh", "ends.sh"});
  EXPECT_EQ(result.status, 1);
  for (const char* part :
       {"    ok 1 good", "# -two\n    # +one\n", "not ok 2 differs", "status 4", "not ok 3 ends"})
    EXPECT_TRUE(contains(result.output, part));
}

TEST(Scripts, MayBeExpectedToPrintCarriageReturns) {
  const Workspace work;
  work.write("line.sh", R"(echo -e 'one\r')");
  work.write("line.expected", "one\r\n");
  EXPECT_EQ(work.drydock({"test", "line.sh"}).status, 0);
  work.write("line.expected", "one\n");
  EXPECT_EQ(work.drydock({"test", "line.sh"}).status, 1);
}

TEST(Scripts, AreNotOverwrittenByResults) {
  const Workspace work;
  work.write("a.sh", "true");
  work.write("b.sh", "true");
  for (const char* option : {"--junit", "--json", "--report"})
    EXPECT_EQ(work.drydock({"test", option, "a.sh", "b.sh"}).status, 2) << option;
  EXPECT_EQ(read_file(work / "a.sh"), "true");
}

TEST(Scripts, HaveTheirResultsWrittenEvenIfTheOutputIsLost) {
  const Workspace work;
  work.write("a.sh", "true");
  const ProcessResult result = run_process(
      {"sh", "-c", R"("$0" test a.sh --json r.json >/dev/full)", program()}, work.path());
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.errors, "cannot write to standard output"));
  EXPECT_TRUE(contains(read_file(work / "r.json"), "passed"));
}

TEST(Watch, RunsAgainAtEachSaveAndOutlivesAnError) {
  const Workspace work;
  work.write("tests/a.sh", "true");
  constexpr const char* kUser = R"(
    coproc { exec timeout 300 "$0" test . --watch --json r.json 2>&1 >/dev/null; }
    show() { while read -r line && [[ $line != Waiting* ]]; do echo "$line"; done <&"${COPROC[0]}"; }
    save() { echo "$1" >tests/.new && mv tests/.new tests/a.sh; }
    show; save false; show; rm tests/a.sh; show; save true; show
    kill "$COPROC_PID")";
  EXPECT_EQ(run_process({"bash", "-c", kUser, program()}, work.path()).output,
            "1 passed, 0 failed, 0 skipped\n"
            "FAILED a földer-scripts.a\n0 passed, 1 failed, 0 skipped\n"
            "drydock: found no KUnit suite and no script\n"
            "1 passed, 0 failed, 0 skipped\n");
}

}  // namespace
}  // namespace drydock::test
