/* CONFIG_BLK_DEV_INITRD is not set, so this is all that is left. */
#pragma once

/* The size of a RAM disk in KiB. The RAM disk's driver defines it. */
extern unsigned long rd_size;
