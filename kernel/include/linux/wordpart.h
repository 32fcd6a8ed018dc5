/* What is provided of this header is in linux/kernel.h. */
#pragma once

#include "linux/kernel.h"
