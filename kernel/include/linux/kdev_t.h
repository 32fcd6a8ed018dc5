/* Device numbers. The major one finds the driver, and the minor one is the driver's to use. */
#pragma once

#include "linux/types.h"

#define MINORBITS	    20
#define MINORMASK	    ((1U << MINORBITS) - 1)
#define MAJOR(dev)	    ((unsigned int)((dev) >> MINORBITS))
#define MINOR(dev)	    ((unsigned int)((dev) & MINORMASK))
#define MKDEV(major, minor) (((major) << MINORBITS) | (minor))
