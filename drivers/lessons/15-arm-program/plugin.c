// SPDX-License-Identifier: GPL-2.0-only
/* The library. It is loaded, and its entry is called with the number of a task. */

extern int host_year;	     /* Reached through the GOT. */
int host_double(int number); /* Reached through the PLT. */

static volatile int in_data = 42;
static volatile int in_bss;
static volatile int *volatile pointer = &in_data;

int plugin_main(int task)
{
	if (task == 1)
		return in_data == 42 && in_bss == 0;
	if (task == 2)
		return pointer == &in_data;
	return host_double(host_year) == 2 * 1991;
}
