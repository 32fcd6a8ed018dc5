// The block layer, as file systems and the program see it.
#pragma once

#include <functional>
#include <span>

#include "fs/vfs.h"
#include "linux/blkdev.h"

namespace drydock {

// Null if no disk has this number. Holds the disk and its driver until close_block_device().
block_device* open_block_device(dev_t number);
void close_block_device(block_device& device);

// Bytes of a device, by way of its cache. 0 or a negative errno.
int read_device(block_device& device, loff_t offset, std::span<u8> bytes);
int write_device(block_device& device, loff_t offset, std::span<const u8> bytes);

// Makes this the inode whose pages cache the device.
void cache_device_in(inode& node, block_device& device);

// For after the kernel has halted: gives what is cached for this disk and was never stored.
void salvage_disk(std::string_view name,
                  const std::function<void(loff_t, std::span<const u8>)>& store);

// Lines of /proc/devices, and /proc/partitions.
std::string list_block_majors();
std::string list_partitions();

extern const class_ kBlockClass;
extern const file_operations kBlockDeviceOps;
extern file_system_type vfat_type;

}  // namespace drydock
