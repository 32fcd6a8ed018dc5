/* Generators of random numbers. /dev/hwrng reads from the one that is current. */
#pragma once

#include "linux/device.h"

API_BEGIN
struct hwrng {
	const char *name;
	/* As it becomes current, and ceases to be. */
	int (*init)(struct hwrng *rng);
	void (*cleanup)(struct hwrng *rng);
	/* Gives how many bytes it has stored, or an error. The two after it are the older way. */
	int (*read)(struct hwrng *rng, void *bytes, size_t most, bool wait);
	int (*data_present)(struct hwrng *rng, int wait);
	int (*data_read)(struct hwrng *rng, u32 *word);
	unsigned long priv;
	unsigned short
		quality; /* Bits of entropy in 1024; 0 means all. The best becomes current. */
	struct list_head list;
};

int hwrng_register(struct hwrng *rng);
int devm_hwrng_register(struct device *dev, struct hwrng *rng);
void hwrng_unregister(struct hwrng *rng);
API_END
