/* What is provided of this header is in linux/jump_label.h. */
#pragma once

#include "linux/jump_label.h"
