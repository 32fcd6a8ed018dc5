// The board against the host's own Linux, in a network namespace that has nothing else in it.
#include <unistd.h>

#include "tests/support/host.h"

namespace drydock::test {
namespace {

class HostLinux : public testing::Test {
 protected:
  void SetUp() override {
    if (access("/dev/net/tun", R_OK | W_OK) ||
        !run_process({"unshare", "--net", "ip", "link"}).ok())
      GTEST_SKIP() << "needs ip, and the privilege to make a network namespace and a TAP device";
  }

  static void expect_success(const Arguments& arguments) {
    const ProcessResult result =
        run_process(Arguments{"unshare", "--net", "python3", source_path("tests/net/host_linux.py"),
                              program()} +
                    arguments);
    EXPECT_EQ(result.status, 0) << result.errors;
  }

  // A TAP device runs in real time, so the amount is small unless it is asked for.
  static std::string megabytes() {
    const char* wanted = std::getenv("DRYDOCK_TAP_MEGABYTES");
    return wanted ? wanted : "2";
  }
};

TEST_F(HostLinux, PingsAndMovesDataBothWays) { expect_success({"transfer", megabytes()}); }

TEST_F(HostLinux, DoesSoDespiteLossAndReordering) {
  expect_success({"transfer", megabytes(), "--loss", "2", "--reorder", "2"});
}

TEST_F(HostLinux, CopesWithAwkwardTapDevices) { expect_success({"awkward-devices"}); }

TEST_F(HostLinux, GivesOddFramesTheSameReplies) { expect_success({"odd-frames"}); }

}  // namespace
}  // namespace drydock::test
