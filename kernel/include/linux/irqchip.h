/* What is provided of this header is in linux/irqdomain.h. */
#pragma once

#include "linux/irqdomain.h"
