#include "tools/drydock/run/console.h"

#include <unistd.h>

#include <iostream>

#include "kernel/core/cpu.h"
#include "linux/sched/signal.h"
#include "soc/error.h"
#include "tools/drydock/run/line_editor.h"
#include "tools/drydock/shell/interpreter.h"

namespace drydock {
namespace {

// Each write is flushed, so that it keeps its place among the kernel's messages.
ssize_t write_to_host(kiocb* request, iov_iter* from) {
  auto* stream = static_cast<FILE*>(request->ki_filp->private_data);
  std::string bytes(from->count, '\0');
  if (copy_from_iter(bytes.data(), bytes.size(), from) != bytes.size()) return -EFAULT;
  return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && !std::fflush(stream)
             ? std::ssize(bytes)
             : -EIO;
}

const file_operations kConsoleOps{.read_iter = [](kiocb*, iov_iter*) -> ssize_t { return 0; },
                                  .write_iter = write_to_host};

std::vector<std::string> complete(const std::string& start, bool is_command) {
  std::vector<std::string> found;
  if (is_command) {
    for (const auto& [name, program] : shell::programs()) found.emplace_back(name).push_back(' ');
  } else {
    const std::string dir = start.substr(0, start.rfind('/') + 1);
    std::vector<DirectoryEntry> children;
    const int fd = sys_open(dir + ".", O_RDONLY);
    sys_getdents(fd, children);
    sys_close(fd);
    for (const DirectoryEntry& child : children) {
      FileStatus status{};
      if (child.name[0] == '.' || sys_stat(dir + child.name, status)) continue;
      found.push_back(dir + child.name + (S_ISDIR(status.mode) ? "/" : " "));
    }
  }
  std::erase_if(found, [&](const std::string& each) { return !each.starts_with(start); });
  return found;
}

std::optional<std::string> next_line() {
  if (isatty(STDIN_FILENO)) return edit_line(sys_getcwd() + " # ", complete);
  std::string line;
  if (!std::getline(std::cin, line)) return std::nullopt;
  if (line.starts_with("\xef\xbb\xbf")) line.erase(0, 3);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

}  // namespace

void open_console() {
  for (FILE* stream : {stdin, stdout, stderr})
    install_file(
        open_anonymous(S_IFCHR | 0600, kConsoleOps, stream, stream == stdin ? O_RDONLY : O_WRONLY));
}

int converse() {
  shell::Interpreter interpreter;
  int status = 0;
  for (std::optional<std::string> line;
       !interpreter.has_exited() && !signal_pending(cpu.current) && (line = next_line());) {
    status = shell::guarded([&] {
      shell::Script script;
      try {
        script = shell::parse_script(*line, "input");
      } catch (const InputError& error) {
        throw shell::Error(error.what());
      }
      return interpreter.run(script);
    });
  }
  return status;
}

}  // namespace drydock
