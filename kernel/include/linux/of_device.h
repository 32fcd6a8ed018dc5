/* What is provided of this header is in linux/of_platform.h. */
#pragma once

#include "linux/of_platform.h"
