#include "tools/drydock/report/recorded_process.h"

#include "soc/error.h"
#include "tools/drydock/this_process.h"

namespace drydock {

// Only the message tells, since a finding takes precedence in the exit status.
ProcessResult run_recorded_process(const Arguments& arguments, const RecordingOptions& recording,
                                   const fs::path& folder) {
  constexpr std::string_view kPrefix = "drydock: ";
  ProcessResult result = run_process(Arguments{own_program()} + arguments, folder);
  if (const size_t at = result.errors.rfind(kPrefix); at != std::string::npos) {
    const std::string message = result.errors.substr(at + kPrefix.size());
    for (const fs::path& file : {recording.report, recording.trace}) {
      if (message.starts_with(file.string() + ": "))
        throw InputError(message.substr(0, message.rfind('\n')));
    }
  }
  return result;
}

}  // namespace drydock
