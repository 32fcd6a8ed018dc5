#pragma once

#include "linux/of.h"
#include "soc/node.h"

namespace drydock {

// Builds the tree of device_nodes from the board's blob.
void init_device_tree();

// The same node as the hardware sees it, which has the one parser of addresses and interrupts.
const soc::Node& board_node(const device_node* node);
device_node* kernel_node(const soc::Node& node);

}  // namespace drydock
