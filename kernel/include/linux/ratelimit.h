/* What is provided of this header is in linux/printk.h. */
#pragma once

#include "linux/printk.h"
