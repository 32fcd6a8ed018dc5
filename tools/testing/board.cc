#include "tools/testing/board.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel/check/findings.h"
#include "kernel/module/loader.h"
#include "kernel/time/time.h"
#include "linux/io.h"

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
  ASSERT_GE(child, 0) << "cannot fork";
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

void advance(std::chrono::nanoseconds span) { sleep_for(span); }

uint32_t read_register(uint32_t address) {
  void* mapped = ioremap(address, sizeof(uint32_t));
  const uint32_t value = readl(mapped);
  iounmap(mapped);
  return value;
}

void write_register(uint32_t address, uint32_t value) {
  void* mapped = ioremap(address, sizeof(uint32_t));
  writel(value, mapped);
  iounmap(mapped);
}

int insmod(const fs::path& module, const std::vector<std::string>& parameters) {
  return load_module(ModuleFile(module), parameters);
}

int rmmod(const std::string& name) { return unload_module(name); }

}  // namespace drydock::test
