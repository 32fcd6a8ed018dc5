/* Firmware, from /lib/firmware on the board. Sleeps. */
#pragma once

#include "linux/types.h"

API_BEGIN
struct device;
struct module;

struct firmware {
	size_t size;
	const u8 *data;
};

/* On failure *@result is NULL. -ENOENT if there is no such file, and -ENOMEM for one of over 4 MiB.
 */
int request_firmware(const struct firmware **result, const char *name, struct device *dev);
int firmware_request_nowarn(const struct firmware **result, const char *name, struct device *dev);
#define request_firmware_direct firmware_request_nowarn
/* Loads it later, holding @owner meanwhile, and gives @done the firmware or NULL. Any context. */
int __request_firmware_nowait(struct module *owner, bool warns, const char *name,
			      struct device *dev, gfp_t gfp, void *context,
			      void (*done)(const struct firmware *firmware, void *context));
#define request_firmware_nowait(owner, uevent, ...) \
	__request_firmware_nowait(owner, true, __VA_ARGS__)
#define firmware_request_nowait_nowarn(owner, ...) \
	__request_firmware_nowait(owner, false, __VA_ARGS__)
#define FW_ACTION_NOUEVENT 0
#define FW_ACTION_UEVENT   1
void release_firmware(const struct firmware *firmware); /* Takes NULL too. */
API_END
