/* What is provided of this header is in these two. */
#pragma once

#include "linux/ip.h"
#include "linux/netdevice.h"
