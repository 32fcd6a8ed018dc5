/* Major numbers that are fixed. */
#pragma once

#define RAMDISK_MAJOR	1
#define MMC_BLOCK_MAJOR 179
