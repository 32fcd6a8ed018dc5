#pragma once

#include <string>

#include "linux/fs.h"

namespace drydock {

// Lines of /proc/devices.
std::string list_char_devices();

// Those of /proc/misc.
std::string list_misc_devices();

// Gives an opening file its driver's operations, and calls their open().
int hand_over(file& opening, const file_operations& ops);

// Before any module is loaded.
void init_device_classes();
void init_misc_devices();

// /dev/null, /dev/zero and their kin.
void init_memory_devices();

extern file_system_type devtmpfs_type;

}  // namespace drydock
