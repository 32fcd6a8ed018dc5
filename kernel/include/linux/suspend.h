/* What is provided of this header is in linux/device.h. */
#pragma once

#include "linux/device.h"
