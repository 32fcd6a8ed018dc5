/* What is provided of this header is in linux/lockdep.h. */
#pragma once

#include "linux/lockdep.h"
