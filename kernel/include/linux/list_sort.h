/* What is provided of this header is in linux/sort.h. */
#pragma once

#include "linux/sort.h"
