#pragma once

#include "tools/drydock/board/boot.h"
#include "tools/drydock/host/process.h"

namespace drydock {

// Runs this program with `arguments`, which name the files of `recording`. Throws an InputError if
// one of those could not be written.
ProcessResult run_recorded_process(const Arguments& arguments, const RecordingOptions& recording,
                                   const fs::path& folder = {});

}  // namespace drydock
