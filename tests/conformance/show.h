/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines that are compared start with "= ". */

#define SHOW_FORMAT(format, ...) pr_info("= " format "\n", __VA_ARGS__)
#define SHOW(expression)	 SHOW_FORMAT("%s: %lld", #expression, (long long)(expression))
#define SHOW_TEXT(expression)	 SHOW_FORMAT("%s: \"%s\"", #expression, expression)
