/* What is provided of this header is in linux/dma-mapping.h. */
#pragma once

#include "linux/dma-mapping.h"
