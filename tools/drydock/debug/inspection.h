// The ways to watch ARM code, with or without a kernel under it.
#pragma once

#include <optional>

#include "soc/cpu/inspector.h"
#include "tools/drydock/host/files.h"

namespace drydock {

class Command;

struct InspectionOptions {
  fs::path instructions;
  std::optional<uint16_t> gdb_port;
};

void declare_inspection_options(Command& command, InspectionOptions& options);

// Lets ARM code run, and watches it as the options ask. Throws an InputError.
class Inspection {
 public:
  explicit Inspection(const InspectionOptions& options);
  void finish();

 private:
  std::optional<OutputFile> instructions_;
  std::vector<std::unique_ptr<soc::arm::Inspector>> inspectors_;
};

}  // namespace drydock
