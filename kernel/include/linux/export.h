/* What is provided of this header is in linux/module.h. */
#pragma once

#include "linux/module.h"
