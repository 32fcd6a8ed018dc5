/* What is provided of this header is in linux/regulator/driver.h. */
#pragma once

#include "linux/regulator/driver.h"
