// Compiles device-tree source with the host's gcc and dtc.
#pragma once

#include "soc/error.h"
#include "tools/drydock/host/files.h"

namespace drydock {

// The largest of Linux's own trees have about half as many.
inline constexpr int kMostTreeNodes = 4096;

InputError bad_tree(const fs::path& path, std::string_view why);
InputError too_many_nodes(const fs::path& path);

// Gives the blob. The source can include from `linux_tree`, if that is given.
std::string compile_device_tree(const fs::path& source, const fs::path& linux_tree);

}  // namespace drydock
