// Records a run, and writes its report and its trace. Recording only observes: it takes no virtual
// time, so the run is the same with it and without.
#pragma once

#include <optional>

#include "kernel/core/machine.h"
#include "tools/drydock/board/boot.h"

namespace drydock {

class Recorder {
 public:
  // Opens the files, so that a bad name is known before the run.
  explicit Recorder(const RecordingOptions& options);

  // Does run_kernel() and then writes the files, even if a module has failed to load.
  void run(soc::Board& machine, uint64_t seed, const std::function<void()>& init);
  // For `init`, before it loads any module.
  void start() const;

 private:
  void finish();

  std::optional<OutputFile> report_;
  std::optional<OutputFile> trace_;
};

}  // namespace drydock
