#pragma once

#include "kernel/model/nodes.h"

namespace drydock {

kernfs_node& proc_root();

// Adds a read-only file, and the directories on its way. It need not wait for the mount.
void add_proc_file(std::string_view name, std::function<std::string()> text);

// The text of /proc/mounts.
std::string mount_table();

// As /proc/PID/maps has it: a file, "[heap]" or the like, or nothing.
std::string name_of_area(const struct vm_area_struct& area);

// A link in /proc/PID/fd leads to the open file itself, which may have no name. Null for any other.
const struct file* file_behind_link(const struct inode& link);

// The kernel's own files.
void init_proc_files();
void init_task_files();
void init_setting_files();

}  // namespace drydock
