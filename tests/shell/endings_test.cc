// However a run ends, it leaves whole outputs or a clear error, and no litter.
#include <thread>

#include "tests/support/host.h"
#include "tools/drydock/host/interrupt.h"

namespace drydock::test {
namespace {

// In `line`, $0 is the program.
ProcessResult in_host_shell(const Workspace& work, const std::string& line) {
  return run_process({"bash", "-c", "set -o pipefail; " + line, program()}, work.path());
}

TEST(Endings, OnlyALaterSecondCtrlCKills) {
  const Workspace work;
  const auto press_three_times = [&] {
    const OutputFile unfinished(work / "output");
    catch_interrupts();
    std::raise(SIGINT);
    std::raise(SIGINT);
    std::fputs("outlived two", stderr);
    std::this_thread::sleep_for(std::chrono::milliseconds(550));
    std::raise(SIGINT);
  };
  EXPECT_EXIT(press_three_times(), testing::KilledBySignal(SIGINT), "outlived two");
  EXPECT_TRUE(fs::is_empty(work.path()));
}

TEST(Endings, AHangUpEndsAConsoleAndKeepsItsResults) {
  const Workspace work;
  const ProcessResult result = in_host_shell(work, R"(
    mkfifo said; "$0" run --json result.json <<< 'echo up; cat /dev/zero > /dev/null' > said &
    read < said; kill -HUP $!; wait $!)");
  EXPECT_EQ(result.status, 1) << result.errors;
  EXPECT_TRUE(contains(read_file(work / "result.json"), "findings"));
}

TEST(Endings, ALostStandardOutputEndsAnEndlessScript) {
  const Workspace work;
  const std::string run =
      R"("$0" run --json result.json -c 'cat /dev/zero; cat /dev/zero > /dev/null')";
  for (const auto& [sink, reason] :
       {std::pair(" | true", "Broken pipe"), {" > /dev/full", "No space left on device"}}) {
    const ProcessResult result = in_host_shell(work, run + sink);
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(contains(result.errors, std::string("drydock: standard output: ") + reason));
    EXPECT_TRUE(fs::remove(work / "result.json"));
  }
}

TEST(Endings, AFileThatCannotGrowEndsTheRunAndKeepsTheOldOne) {
  const Workspace work;
  work.write("wire.pcap", "old");
  const ProcessResult result = in_host_shell(
      work, R"(ulimit -f 64; "$0" run --pcap wire.pcap -c 'ping -s 1400 192.0.2.1 > /dev/null')");
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.errors, "wire.pcap: File too large"));
  EXPECT_EQ(read_file(work / "wire.pcap"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(work.path()), {}), 1);
}

}  // namespace
}  // namespace drydock::test
