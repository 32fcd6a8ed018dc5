/* What is provided of this header is in linux/math64.h. */
#pragma once

#include "linux/math64.h"
