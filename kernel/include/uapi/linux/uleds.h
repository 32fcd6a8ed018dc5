/* What is provided of this header is in linux/leds.h. */
#pragma once

#include "linux/leds.h"
