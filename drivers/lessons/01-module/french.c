// SPDX-License-Identifier: GPL-2.0-only
#include "greeter.h"

#ifdef STARTING_POINT
/* TASK 3 */
#else
const char *salutation(void)
{
	return "Bonjour";
}
#endif
