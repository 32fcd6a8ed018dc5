/* What is provided of this header is in linux/text.h. */
#pragma once

#include "linux/text.h"
