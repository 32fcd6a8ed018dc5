#include "tools/drydock/host/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "soc/error.h"
#include "tools/drydock/host/memory_file.h"

namespace drydock {
namespace {

std::vector<char*> pointers_to(const Arguments& strings) {
  std::vector<char*> pointers;
  for (const std::string& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// A calling make's settings must not reach the make that reads a Kbuild file.
Arguments environment() {
  Arguments kept{"LC_ALL=C"};
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    if (!text.starts_with("LC_ALL=") && !text.starts_with("MAKE")) kept.emplace_back(text);
  }
  return kept;
}

}  // namespace

int shell_status(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

ProcessResult run_process(const Arguments& arguments, const std::string& folder) {
  const MemoryFile output;
  const MemoryFile errors;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output.fd(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.fd(), STDERR_FILENO);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0].c_str(), &actions, nullptr,
                                 pointers_to(arguments).data(), pointers_to(environment()).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error) throw InputError(fmt::format("cannot run {}: {}", arguments[0], std::strerror(error)));
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return {shell_status(status), output.contents(), errors.contents()};
}

}  // namespace drydock
