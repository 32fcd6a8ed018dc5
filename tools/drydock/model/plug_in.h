// Users' device models, which are shared objects that register themselves as they load.
#pragma once

#include "tools/drydock/host/files.h"

namespace drydock {

// Gives the plug-in, in the cache, for a C++ file. Throws a Failure if it does not compile.
fs::path build_model(const fs::path& source);

// `drydock build` for a model. `output` is a file or a folder, or empty for the working folder.
int build_model_command(const fs::path& source, const fs::path& output);

// Takes a C++ file or a plug-in. Throws an InputError for one that was built for another SDK.
void load_model(const fs::path& path);

}  // namespace drydock
