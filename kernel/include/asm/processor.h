/* What is provided of this header is in asm/barrier.h. */
#pragma once

#include "asm/barrier.h"
