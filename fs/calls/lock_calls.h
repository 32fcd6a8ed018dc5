#pragma once

#include "fs/calls/arguments.h"

namespace drydock {

// The commands of fcntl() that take a struct flock. -EINVAL for any other.
int control_lock(const Descriptor& file, int command, void __user* argument);

}  // namespace drydock
