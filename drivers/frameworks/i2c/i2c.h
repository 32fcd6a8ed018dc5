// What the parts of the I2C core share.
#pragma once

#include "linux/i2c.h"

namespace drydock {

// Completes the adapter's bus_recovery_info from its node, or drops it. 0 or -EPROBE_DEFER.
int prepare_recovery(i2c_adapter& adapter);

// /dev/i2c-N.
void init_i2c_nodes();
int add_node(i2c_adapter& adapter);
void remove_node(const i2c_adapter& adapter);

// The client at this address, with no reference, or null.
i2c_client* find_client(i2c_adapter& adapter, u16 address);

}  // namespace drydock
