// Shows a tree of kernfs_nodes as a file system.
#pragma once

#include "kernel/model/nodes.h"
#include "linux/fs.h"

namespace drydock {

int fill_from_nodes(super_block& sb, unsigned long magic, kernfs_node& root);
kernfs_node& node_of(const inode& node);

extern file_system_type sysfs_type, proc_type, debugfs_type;

}  // namespace drydock
