/* What is provided of this header is in linux/crc32.h. */
#pragma once

#include "linux/crc32.h"
