// Which of a module's lines have run, in any of a sweep's processes. Each line gets a breakpoint,
// which goes once it has been hit, so a module needs no special build and a run hardly slows.
#pragma once

#include <map>
#include <string>

namespace drydock {

struct LoadedModule;

// By file and line.
using Coverage = std::map<std::string, std::map<int, bool>>;

// Comes before the first fork.
void start_coverage();
void cover(const LoadedModule& module);
void stop_covering(const LoadedModule& module);
// Spares this process, and those that it forks, the breakpoints that others have hit.
void lift_spent_breakpoints();

Coverage collect_coverage();

}  // namespace drydock
