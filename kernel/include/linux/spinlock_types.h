/* What is provided of this header is in linux/spinlock.h. */
#pragma once

#include "linux/spinlock.h"
