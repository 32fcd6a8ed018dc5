/* A process's open files and its place in the tree. */
#pragma once

#include "linux/fs.h"

#define NR_OPEN_DEFAULT 1024

API_BEGIN
struct files_struct {
	int count;
	struct file *fd_array[NR_OPEN_DEFAULT];
	bool close_on_exec[NR_OPEN_DEFAULT];
};

struct fs_struct {
	struct path root, pwd;
	int umask;
	int users;
};

/* The file behind a descriptor of the running process, with a reference, or NULL. */
struct file *fget(unsigned int fd);
API_END
