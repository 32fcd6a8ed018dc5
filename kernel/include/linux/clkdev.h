/* What is provided of this header is in linux/clk.h. */
#pragma once

#include "linux/clk.h"
