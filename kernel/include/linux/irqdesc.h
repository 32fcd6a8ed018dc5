/* What is provided of this header is in linux/irq.h. */
#pragma once

#include "linux/irq.h"
