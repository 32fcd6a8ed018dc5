// Records a run, and writes its report and its trace. Recording only observes: it takes no virtual
// time, so the run is the same with it and without.
#pragma once

#include <optional>

#include "kernel/core/machine.h"
#include "tools/drydock/board/boot.h"

namespace drydock {

class Recorder {
 public:
  // Opens the files, so that a bad name is known before the run. With none, it does nothing.
  explicit Recorder(const RecordingOptions& options);

  // Does `run` and then writes the files, even if that throws, since they may show why it did.
  void during(const std::function<void()>& run);

  // For the kernel's first task, before it loads any module.
  void watch_kernel() const;
  // For a run with no kernel. These say what the CPU goes over to, and add a line to the log.
  void watch_bare_board(soc::Board& machine, const std::string& stage) const;
  static void enter_stage(const std::string& stage);
  static void log(const std::string& line);

 private:
  void finish();

  std::optional<OutputFile> report_;
  std::optional<OutputFile> trace_;
};

}  // namespace drydock
