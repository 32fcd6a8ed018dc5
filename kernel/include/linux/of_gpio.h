/* What is provided of this header is in linux/gpio/consumer.h. */
#pragma once

#include "linux/gpio/consumer.h"
