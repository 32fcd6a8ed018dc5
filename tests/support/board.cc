#include "tests/support/board.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel/check/findings.h"

namespace drydock::test {
namespace {

[[noreturn]] void run_child(const Boot& boot, const std::function<void()>& body) {
  bool finished = false;
  EXPECT_NO_THROW(run_board(boot.options, [&] {
    body();
    finished = true;
  }));
  std::vector<std::string> kinds;
  for (const Finding& finding : findings()) kinds.push_back(finding.kind);
  EXPECT_EQ(kinds, boot.findings);
  EXPECT_TRUE(finished || !kinds.empty());
  std::fflush(nullptr);
  _exit(testing::Test::HasFailure());
}

}  // namespace

void on_board(const Boot& boot, const std::function<void()>& body) {
  const int log = memfd_create("log", MFD_CLOEXEC);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    dup2(log, STDERR_FILENO);
    run_child(boot, body);
  }
  int status = 0;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0) << "The kernel's log:\n"
                       << read_file("/proc/self/fd/" + std::to_string(log));
  close(log);
}

std::string kernel_log() { return read_file("/proc/self/fd/2"); }

}  // namespace drydock::test
