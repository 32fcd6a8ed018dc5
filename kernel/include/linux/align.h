/* What is provided of this header is in linux/math.h. */
#pragma once

#include "linux/math.h"
