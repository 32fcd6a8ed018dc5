/* What is provided of this header is in asm/byteorder.h. */
#pragma once

#include "asm/byteorder.h"
