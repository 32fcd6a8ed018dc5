/* What is provided of this header is in linux/mm.h. */
#pragma once

#include "linux/mm.h"
