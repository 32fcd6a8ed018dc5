/* What is provided of this header is in linux/sched.h. */
#pragma once

#include "linux/sched.h"
