// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>

#include "greeter.h"

static char *name = "world";
module_param(name, charp, 0444);

static unsigned int times = 1;
#ifdef STARTING_POINT
/* TASK 2 */
#else
module_param(times, uint, 0444);
#endif

const char *__weak salutation(void)
{
	return "Hello";
}

int greeter_greet(const char *whom)
{
	static int greetings;

	pr_info("%s, %s! (%d)\n", salutation(), whom, ++greetings);
	return greetings;
}
#ifdef STARTING_POINT
/* TASK 4 */
#else
EXPORT_SYMBOL_GPL(greeter_greet);
#endif

static int __init __maybe_unused greeter_init(void)
{
	unsigned int i;

	for (i = 0; i < times; i++)
		greeter_greet(name);
	return 0;
}

static void __exit greeter_exit(void)
{
	pr_info("Goodbye, %s.\n", name);
}

#ifdef STARTING_POINT
/* TASK 1 */
#else
module_init(greeter_init);
module_exit(greeter_exit);
#endif

MODULE_DESCRIPTION("Lesson 1: a module");
MODULE_LICENSE("GPL");
