#pragma once

#include "tools/drydock/host/files.h"
#include "tools/drydock/host/process.h"

namespace drydock {

// Links objects from the cache into a module there. Throws a Failure, having printed why.
fs::path link_module(const std::string& name, const Arguments& objects, bool has_checks);

}  // namespace drydock
