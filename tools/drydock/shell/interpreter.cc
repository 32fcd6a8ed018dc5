#include "tools/drydock/shell/interpreter.h"

#include <sys/wait.h>

#include <algorithm>
#include <array>

#include "kernel/core/cpu.h"
#include "kernel/process/process.h"
#include "tools/drydock/host/process.h"
#include "tools/drydock/shell/programs.h"

namespace drydock::shell {
namespace {

constexpr int kNotFound = 127;
constexpr int kRedirectable = 10;
constexpr std::array<std::string_view, 5> kBuiltIns{"cd", "exec", "exit", "set", "wait"};

bool is_built_in(const SimpleCommand& command) {
  return !command.words.empty() && std::ranges::count(kBuiltIns, command.words[0]);
}
std::string name_of(const SimpleCommand& command) {
  return command.words.empty() || !programs().contains(command.words[0]) ? "sh" : command.words[0];
}

int wait_for(pid_t child) {
  int status = 0;
  return sys_wait(child, status) < 0 ? kNotFound : shell_status(status);
}

void move_descriptor(int from, int to) {
  if (from < 0 || from == to) return;
  sys_dup2(from, to);
  sys_close(from);
}

}  // namespace

int Interpreter::run(const Script& script) {
  script.for_each([this](const Statement& statement) {
    if (exited_ || signal_pending(cpu.current)) return false;
    if (statement.background) {
      status_ = guarded([&] { return start(statement); });
    } else {
      run_statement(statement);
    }
    return true;
  });
  return status_;
}

void Interpreter::run_statement(const Statement& statement) {
  for (const Pipeline& pipeline : statement.pipelines) {
    if (exited_ ||
        pipeline.condition == (status_ ? Pipeline::kAfterSuccess : Pipeline::kAfterFailure))
      continue;
    status_ = guarded([&] { return run_pipeline(pipeline); });
    if (status_ && stop_on_error_ && &pipeline == &statement.pipelines.back()) exited_ = true;
  }
}

// A lone command is the job itself, so that `kill $!` reaches it.
int Interpreter::start(const Statement& statement) {
  // A job counts against the limit on processes until it has had its turn and been reaped.
  if (last_job_) schedule();
  for (int ended = 0, status = 0; (ended = sys_wait(-1, status, WNOHANG)) > 0;)
    (*ended_jobs_)[ended] = shell_status(status);
  const auto& commands = statement.pipelines[0].commands;
  const bool alone = statement.pipelines.size() == 1 && commands.size() == 1;
  const auto job = [child = *this, statement, alone]() mutable {
    if (alone) return child.execute(statement.pipelines[0].commands[0]);
    child.run_statement(statement);
    return child.status_;
  };
  last_job_ =
      static_cast<pid_t>(check(sys_fork(alone ? name_of(commands[0]) : "sh", job), "can't fork"));
  return 0;
}

int Interpreter::run_pipeline(const Pipeline& pipeline) {
  if (pipeline.commands.size() == 1 && is_built_in(pipeline.commands[0]))
    return run_in_place(pipeline.commands[0]);
  std::vector<pid_t> children;
  int input = -1;
  for (const SimpleCommand& command : pipeline.commands) {
    int next_input = -1, output = -1;
    if (&command != &pipeline.commands.back())
      check(sys_pipe(next_input, output), "can't make a pipe");
    const pid_t child = sys_fork(name_of(command), [=, shell = *this]() mutable {
      sys_close(next_input);
      move_descriptor(input, 0);
      move_descriptor(output, 1);
      return shell.execute(command);
    });
    sys_close(output);
    sys_close(std::exchange(input, next_input));
    if (child < 0) sys_close(input);
    children.push_back(static_cast<pid_t>(check(child, "can't fork")));
  }
  int status = 0;
  for (const pid_t child : children) status = wait_for(child);
  return status;
}

// The shell's own descriptors are put back afterwards, except after `exec`.
int Interpreter::run_in_place(const SimpleCommand& command) {
  if (command.words[0] == "exec") return execute(command);
  std::array<FileRef, kRedirectable> saved;
  for (int fd = 0; fd < kRedirectable; ++fd) saved[fd].reset(fget(fd));
  const int status = execute(command);
  for (int fd = 0; fd < kRedirectable; ++fd) {
    const FileRef replaced(std::exchange(cpu.current->files->fd_array[fd], saved[fd].release()));
  }
  return status;
}

int Interpreter::execute(const SimpleCommand& command) {
  return guarded([&] {
    for (const Redirection& each : command.redirections) redirect(each);
    if (command.words.empty()) return 0;
    const std::string name = expand(command.words[0]);
    Words words;
    for (const std::string& word : std::span(command.words).subspan(1))
      words.push_back(expand(word));
    if (const std::optional<int> status = run_built_in(name, words)) return *status;
    if (const auto program = programs().find(name); program != programs().end())
      return program->second->run(words);
    return run_file(name, words);
  });
}

void Interpreter::redirect(const Redirection& redirection) const {
  const std::string target = expand(redirection.target);
  if (redirection.kind != Redirection::kDuplicate) {
    const bool reads = redirection.kind == Redirection::kRead;
    const int flags = reads ? O_RDONLY
                            : O_WRONLY | O_CREAT |
                                  (redirection.kind == Redirection::kAppend ? O_APPEND : O_TRUNC);
    move_descriptor(static_cast<int>(check(sys_open(target, flags),
                                           (reads ? "can't open " : "can't create ") + target)),
                    redirection.fd);
  } else if (target == "-") {
    sys_close(redirection.fd);
  } else {
    check(sys_dup2(target[0] - '0', redirection.fd), target);
  }
}

std::string Interpreter::expand(const std::string& word) const {
  std::string text;
  for (size_t i = 0; i < word.size(); ++i) {
    if (word[i] != kParameter) {
      text += word[i];
    } else if (word[++i] == '?') {
      text += std::to_string(status_);
    } else if (last_job_) {
      text += std::to_string(last_job_);
    }
  }
  return text;
}

std::optional<int> Interpreter::run_built_in(const std::string& name, const Words& words) {
  int status = 0;
  if (name == "cd") {
    const std::string target = words.empty() ? "/" : words[0];
    check(sys_chdir(target), "can't cd to " + target);
  } else if (name == "exec") {
    if (!words.empty()) throw Error("exec takes only redirections");
  } else if (name == "exit") {
    exited_ = true;
    status = words.empty() ? status_ : static_cast<int>(parse_number(words[0]) & 0xff);
  } else if (name == "set") {
    if (words != Words{"-e"} && words != Words{"+e"}) throw Error("set supports only -e and +e");
    stop_on_error_ = words[0] == "-e";
  } else if (name == "wait") {
    for (const std::string& job : words) {
      const auto pid = static_cast<pid_t>(parse_number(job));
      const auto ended = ended_jobs_->find(pid);
      status = ended == ended_jobs_->end() ? wait_for(pid) : ended->second;
    }
    for (int ignored = 0; words.empty() && sys_wait(-1, ignored) > 0;) {
    }
    if (words.empty()) ended_jobs_->clear();
  } else {
    return std::nullopt;
  }
  return status;
}

}  // namespace drydock::shell
