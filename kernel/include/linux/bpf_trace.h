/* What is provided of this header is in net/xdp.h. */
#pragma once

#include "net/xdp.h"
