#pragma once

#include <functional>

#include "tools/drydock/host/files.h"

namespace drydock {

// Calls `action` now, and again whenever a source is saved in or beside one of `paths`.
[[noreturn]] void repeat_on_save(const std::vector<fs::path>& paths,
                                 const std::function<void()>& action);

}  // namespace drydock
