/* What is provided of this header is in linux/percpu.h. */
#pragma once

#include "linux/percpu.h"
