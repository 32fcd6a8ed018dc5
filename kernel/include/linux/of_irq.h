/* What is provided of this header is in linux/of.h. */
#pragma once

#include "linux/of.h"
