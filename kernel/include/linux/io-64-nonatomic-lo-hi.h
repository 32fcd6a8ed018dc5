/* What is provided of this header is in linux/io.h. */
#pragma once

#include "linux/io.h"
