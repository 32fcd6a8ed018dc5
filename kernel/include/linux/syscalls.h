/* What is provided of this header is in linux/fs.h. */
#pragma once

#include "linux/fs.h"
