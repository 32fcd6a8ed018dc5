#include "tools/drydock/shell/programs.h"

#include "fs/exec/exec.h"
#include "kernel/user/user.h"
#include "tools/drydock/host/text.h"

namespace drydock::shell {
namespace {

constexpr int kCannotRun = 126, kNotFound = 127;
constexpr const char* kFolders = "/usr/sbin:/usr/bin:/sbin:/bin";

std::string find_file(const std::string& name) {
  if (name.find('/') != std::string::npos) return name;
  for (const std::string& folder : split(kFolders, ":")) {
    if (FileStatus status{}; !sys_stat(folder + "/" + name, status) && S_ISREG(status.mode))
      return folder + "/" + name;
  }
  return "";
}

}  // namespace

int run_file(const std::string& name, const Words& words) {
  ExecRequest request{
      find_file(name), words, {"HOME=/", std::string("PATH=") + kFolders, "TERM=vt100"}};
  request.arguments.insert(request.arguments.begin(), name);
  std::string why;
  const int error = sys_execve(std::move(request), why);
  if (!error) return run_user();
  complain(name + ": " + (error == -ENOENT ? "not found" : std::strerror(-error)) +
           (why.empty() ? "" : ": " + why));
  return error == -ENOENT ? kNotFound : kCannotRun;
}

}  // namespace drydock::shell
