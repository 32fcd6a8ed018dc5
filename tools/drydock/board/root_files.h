// Host files on their way into the board's file system.
#pragma once

#include "tools/drydock/host/files.h"

namespace drydock {

// For a kernel task. Copies what is in `folder` to the root, with modes and symbolic links, which
// are copied as text and never followed. Throws an InputError.
void copy_root_files(const fs::path& folder);

}  // namespace drydock
