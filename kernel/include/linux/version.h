/* The release of Linux whose API this is. */
#pragma once

#define KERNEL_VERSION(major, minor, patch) \
	(((major) << 16) + ((minor) << 8) + ((patch) > 255 ? 255 : (patch)))
#define LINUX_VERSION_MAJOR	 6
#define LINUX_VERSION_PATCHLEVEL 12
#define LINUX_VERSION_SUBLEVEL	 0
#define LINUX_VERSION_CODE	 KERNEL_VERSION(6, 12, 0)
