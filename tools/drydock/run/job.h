// A script and the files that go with it, for every command that runs one on the board.
#pragma once

#include <optional>

#include "tools/drydock/board/boot.h"
#include "tools/drydock/shell/syntax.h"

namespace drydock {

struct JobOptions {
  std::optional<std::string> commands;  // From -c.
  std::vector<fs::path> operands;  // The script, unless there are commands, and then the files.
};

// Declares -c and [SCRIPT [FILE...]].
void declare_job_options(Command& command, JobOptions& options);

class Job {
 public:
  // Reads the script and the files, and builds the modules among them, so it needs no board.
  // Throws an InputError or a Failure.
  Job(const JobOptions& options, const BoardOptions& board);

  bool has_script() const { return script_.has_value(); }

  // For a kernel task on a booted board. Mounts the file systems, fills /job and runs the script
  // there, or with none a console. Then ends what is still running, syncs, and gives the status.
  int run() const;

  // Whether something outside the board may yet wake a script that sleeps with no timeout.
  bool may_wait_for_ever = false;

 private:
  struct Entry {
    std::string name;
    std::optional<std::string> contents;  // None for a directory.
    bool executable = false;
  };

  void add(const fs::path& source, const BoardOptions& board);
  void add_entry(const fs::path& source, const std::string& name);
  void install() const;

  std::optional<shell::Script> script_;
  std::vector<Entry> entries_;
  size_t bytes_ = 0;
};

}  // namespace drydock
