/* What is provided of this header is in linux/string_choices.h. */
#pragma once

#include "linux/string_choices.h"
