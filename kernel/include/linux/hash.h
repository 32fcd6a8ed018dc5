/* What is provided of this header is in linux/hashtable.h. */
#pragma once

#include "linux/hashtable.h"
