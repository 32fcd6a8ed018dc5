/* Comes before the first line of every driver file, as Linux's build has its own headers do. */
#pragma once

#include "linux/compiler.h"
#include "linux/kconfig.h"
#include "drydock/loops.h"
