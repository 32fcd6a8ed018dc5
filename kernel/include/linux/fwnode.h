/* What is provided of this header is in linux/property.h. */
#pragma once

#include "linux/property.h"
