// All that a device model needs.
#pragma once

#include <algorithm>
#include <deque>

#include "soc/board.h"
#include "soc/bytes.h"
#include "soc/controls.h"
#include "soc/device.h"
#include "soc/ethernet.h"
#include "soc/fifo.h"
#include "soc/frame_layout.h"
#include "soc/gpio.h"
#include "soc/i2c.h"
#include "soc/phy.h"
#include "soc/spi.h"
