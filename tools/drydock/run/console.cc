#include "tools/drydock/run/console.h"

#include <unistd.h>

#include "kernel/core/cpu.h"
#include "kernel/process/signal.h"
#include "soc/error.h"
#include "tools/drydock/host/text.h"
#include "tools/drydock/run/host_terminal.h"
#include "tools/drydock/run/line_editor.h"
#include "tools/drydock/shell/interpreter.h"

namespace drydock {
namespace {

HostTerminal* terminal;

std::optional<std::string> read_host_line(size_t most) {
  std::string line;
  for (int byte = 0; line.size() < most && byte != '\n' && (byte = std::getchar()) != EOF;)
    line += static_cast<char>(byte);
  return line.empty() ? std::nullopt : std::optional(line);
}

// A line at a time, so that a command leaves the rest to the shell.
ssize_t read_from_host(kiocb* request, iov_iter* to) {
  const std::string line =
      request->ki_filp->private_data ? read_host_line(to->count).value_or("") : "";
  return copy_to_iter(line.data(), line.size(), to) == line.size() ? std::ssize(line) : -EFAULT;
}

ssize_t write_to_host(kiocb* request, iov_iter* from) {
  std::string bytes(std::min<size_t>(from->count, 16 << 20), '\0');
  if (copy_from_iter(bytes.data(), bytes.size(), from) != bytes.size()) return -EFAULT;
  const int error = write_at_once(static_cast<FILE*>(request->ki_filp->private_data), bytes);
  return error ? -error : std::ssize(bytes);
}

const file_operations kStreamOps{.read_iter = read_from_host, .write_iter = write_to_host};

std::vector<std::string> complete(const std::string& start, bool is_command) {
  std::vector<std::string> found;
  if (is_command && start.find('/') == std::string::npos) {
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
  constexpr size_t kLongestLine = 64 << 20;
  std::optional<std::string> line = read_host_line(kLongestLine + 1);
  if (line && line->size() > kLongestLine) throw shell::Error("a line is longer than 64 MiB");
  return line ? with_plain_lines(std::move(*line)) : line;
}

}  // namespace

void open_console(bool takes_input) {
  if (takes_input && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)) {
    init_console(*(terminal = new HostTerminal));
    sys_dup(sys_dup(sys_open("/dev/console", O_RDWR)));
    return;
  }
  install_file(open_anonymous(S_IFCHR | 0600, kStreamOps,
                              takes_input && !isatty(STDIN_FILENO) ? stdin : nullptr, O_RDONLY));
  for (FILE* stream : {stdout, stderr})
    install_file(open_anonymous(S_IFCHR | 0600, kStreamOps, stream, O_WRONLY));
}

void close_console() {
  if (terminal) terminal->release();
}

int converse() {
  for (const int key : {SIGINT, SIGQUIT}) set_signal_action(key, {SignalAction::kIgnore});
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
    close_console();
    if (terminal) terminal->reset();
  }
  return status;
}

}  // namespace drydock
