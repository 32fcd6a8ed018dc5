/* What is provided of this header is in linux/netdevice.h. */
#pragma once

#include "linux/netdevice.h"
