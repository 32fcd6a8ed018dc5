/* What is provided of this header is in linux/interrupt.h. */
#pragma once

#include "linux/interrupt.h"
