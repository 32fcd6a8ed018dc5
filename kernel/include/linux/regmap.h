/* Registers behind one interface, with the locking done. Maps of MMIO work in any context. */
#pragma once

#include "linux/delay.h"
#include "linux/device.h"
#include "linux/iopoll.h"

API_BEGIN
struct regmap;

struct regmap_config {
	const char *name;
	int reg_bits;
	int val_bits;		   /* 8, 16 or 32. */
	int reg_stride;		   /* Register numbers are multiples of this; 0 means 1. */
	unsigned int max_register; /* 0 for no limit. */
	bool fast_io;
};

/* ERR_PTR() on failure. */
struct regmap *regmap_init_mmio(struct device *dev, void __iomem *base,
				const struct regmap_config *config);
struct regmap *devm_regmap_init_mmio(struct device *dev, void __iomem *base,
				     const struct regmap_config *config);
void regmap_exit(struct regmap *map);

/* 0, or -EINVAL off the stride and -EIO past max_register. */
int regmap_read(struct regmap *map, unsigned int reg, unsigned int *value);
int regmap_write(struct regmap *map, unsigned int reg, unsigned int value);
/* Gives the bits in @mask their values from @value, and writes only if that changes something. */
int regmap_update_bits(struct regmap *map, unsigned int reg, unsigned int mask, unsigned int value);

static inline int regmap_set_bits(struct regmap *map, unsigned int reg, unsigned int bits)
{
	return regmap_update_bits(map, reg, bits, UINT_MAX);
}

static inline int regmap_clear_bits(struct regmap *map, unsigned int reg, unsigned int bits)
{
	return regmap_update_bits(map, reg, bits, 0);
}
API_END
