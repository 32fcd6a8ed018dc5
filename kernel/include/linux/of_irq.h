/* What is provided of this header is in linux/of.h and linux/irqdomain.h. */
#pragma once

#include "linux/irqdomain.h"
