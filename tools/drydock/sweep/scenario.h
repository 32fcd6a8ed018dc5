// What a sweep does with its modules when it has no script.
#pragma once

#include "tools/drydock/sweep/traffic.h"
#include "tools/drydock/sweep/trial.h"

namespace drydock {

// Opens each network device that the modules drive, passes traffic, closes it, and unloads the
// modules, latest first. Returns why it could not, or "".
std::string run_default_scenario(const std::vector<std::string>& modules, const Traffic& traffic,
                                 const Trial& trial);

}  // namespace drydock
