/* What is provided of this header is in linux/pinctrl/pinconf-generic.h. */
#pragma once

#include "linux/pinctrl/pinconf-generic.h"
