/* What is provided of this header is in linux/crc16.h. */
#pragma once

#include "linux/crc16.h"
