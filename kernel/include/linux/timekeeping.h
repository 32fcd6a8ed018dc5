/* What is provided of this header is in linux/ktime.h. */
#pragma once

#include "linux/ktime.h"
