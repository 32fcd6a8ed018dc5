/* What is provided of this header is in linux/ptp_clock_kernel.h. */
#pragma once

#include "linux/ptp_clock_kernel.h"
