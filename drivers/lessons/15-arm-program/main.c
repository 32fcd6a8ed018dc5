// SPDX-License-Identifier: GPL-2.0-only
/* "loader TASK" tries one task, and exits with 0 if it works. There is nothing to change here. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "loader.h"

#define ROOM (32 * 1024)

static int host_year = 1991;

static int host_double(int number)
{
	return 2 * number;
}

uintptr_t find_symbol(const char *name)
{
	if (!strcmp(name, "host_year"))
		return (uintptr_t)&host_year;
	return strcmp(name, "host_double") ? 0 : (uintptr_t)host_double;
}

static int run_plugin(int task)
{
	char *file = mmap(NULL, ROOM, PROT_READ, MAP_PRIVATE, open("plugin.so", O_RDONLY), 0);
	char *base = mmap(NULL, ROOM, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	int (*entry)(int task);

	memset(base, 0xaa, ROOM); /* As if something else had been there. */
	entry = load_library(file, base);
	__builtin___clear_cache(base, base + ROOM);
	return entry(task);
}

static __attribute__((noinline)) int descend(int levels, void **outermost)
{
	return levels > 1 ? descend(levels - 1, outermost) :
			    count_frames(__builtin_frame_address(0), outermost);
}

int main(int argc, char **argv)
{
	int task = argc > 1 ? atoi(argv[1]) : 1;
	void **here = __builtin_frame_address(0);

	return task == 4 ? descend(2, here) != 2 || descend(7, here) != 7 : !run_plugin(task);
}
