#pragma once

#include <cstdint>

#include "tools/drydock/host/files.h"

namespace drydock {

// The blob of `board`, or of the default board if that is empty, with the overlays applied.
// Each file may be source or a blob. Source can include from `linux_tree`, if that is given.
std::vector<uint8_t> load_device_tree(const fs::path& board, const std::vector<fs::path>& overlays,
                                      const fs::path& linux_tree);

// Enables the first node that is `compatible`. False if there is none.
bool enable_device(std::vector<uint8_t>& tree, const char* compatible);

}  // namespace drydock
