// Virtual devices that a user creates by the name of their kind.
#pragma once

#include <span>
#include <string>

#include "linux/types.h"

namespace drydock {

// Needs the RTNL lock. Returns an errno: -EOPNOTSUPP if no driver has registered `kind`. `address`
// may be empty.
int create_link(const std::string& kind, const std::string& name, std::span<const u8> address = {});

}  // namespace drydock
