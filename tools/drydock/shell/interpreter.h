#pragma once

#include <optional>

#include "tools/drydock/shell/command.h"
#include "tools/drydock/shell/syntax.h"

namespace drydock::shell {

// Runs scripts in the calling process, which starts a child for each command.
class Interpreter {
 public:
  // Gives the status of the last command.
  int run(const Script& script);
  bool has_exited() const { return exited_; }

 private:
  void run_statement(const Statement& statement);
  int run_pipeline(const Pipeline& pipeline);
  int start(const Statement& statement);
  int execute(const SimpleCommand& command);
  int run_in_place(const SimpleCommand& command);
  void redirect(const Redirection& redirection) const;
  std::string expand(const std::string& word) const;
  std::optional<int> run_built_in(const std::string& name, const Words& words);

  int status_ = 0;
  pid_t last_job_ = 0;
  // Their statuses, for `wait`. It is shared, so that starting a child does not copy it.
  std::shared_ptr<std::map<pid_t, int>> ended_jobs_ = std::make_shared<std::map<pid_t, int>>();
  bool stop_on_error_ = false;
  bool exited_ = false;
};

}  // namespace drydock::shell
