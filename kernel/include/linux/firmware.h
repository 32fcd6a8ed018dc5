/* Firmware, from /lib/firmware on the board. Sleeps. */
#pragma once

#include "linux/types.h"

API_BEGIN
struct device;

struct firmware {
	size_t size;
	const u8 *data;
};

/* On failure *@result is NULL. -ENOENT if there is no such file, and -ENOMEM for one of over 4 MiB.
 */
int request_firmware(const struct firmware **result, const char *name, struct device *dev);
int firmware_request_nowarn(const struct firmware **result, const char *name, struct device *dev);
#define request_firmware_direct firmware_request_nowarn
void release_firmware(const struct firmware *firmware); /* Takes NULL too. */
API_END
