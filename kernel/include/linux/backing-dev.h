/* Write-back needs nothing from a driver beyond its disk. */
#pragma once

#include "linux/blkdev.h"
