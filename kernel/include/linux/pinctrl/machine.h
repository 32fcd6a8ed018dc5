/* What is provided of this header is in linux/pinctrl/pinctrl.h. */
#pragma once

#include "linux/pinctrl/pinctrl.h"
