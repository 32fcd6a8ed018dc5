/* Tables that give GPIO lines to devices that have no node. */
#pragma once

#include "linux/list.h"

API_BEGIN
enum gpio_lookup_flags {
	GPIO_ACTIVE_HIGH = 0,
	GPIO_ACTIVE_LOW = 1,
	GPIO_OPEN_DRAIN = 2,
	GPIO_OPEN_SOURCE = 4,
	GPIO_PERSISTENT = 0,
	GPIO_TRANSITORY = 8,
	GPIO_PULL_UP = 16,
	GPIO_PULL_DOWN = 32,
	GPIO_PULL_DISABLE = 64,
	GPIO_LOOKUP_FLAGS_DEFAULT = 0,
};

struct gpiod_lookup {
	const char *key; /* The chip's label. */
	u16 chip_hwnum;
	const char *con_id; /* The name that is asked for; NULL matches any. */
	unsigned int idx;
	unsigned long flags;
};

struct gpiod_lookup_table {
	struct list_head list;
	const char *dev_id;
	__extension__ struct gpiod_lookup table[]; /* Ends with an empty entry. */
};

void gpiod_add_lookup_table(struct gpiod_lookup_table *table);
void gpiod_remove_lookup_table(struct gpiod_lookup_table *table);
API_END

#define GPIO_LOOKUP_IDX(chip, line, name, index, how) \
	((struct gpiod_lookup){ chip, line, name, index, how })
#define GPIO_LOOKUP(chip, line, name, how) GPIO_LOOKUP_IDX(chip, line, name, 0, how)
