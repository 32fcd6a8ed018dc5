// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>

static char* whom = "world";
module_param(whom, charp, 0);

static int __init hello_init(void) {
  pr_warn("hello, %s\n", whom);
  return 0;
}
module_init(hello_init);

static void __exit hello_exit(void) {}
module_exit(hello_exit);

MODULE_LICENSE("GPL");
