/* What is provided of this header is in linux/preempt.h. */
#pragma once

#include "linux/preempt.h"
