/* What is provided of this header is in linux/compiler.h. */
#pragma once

#include "linux/compiler.h"
