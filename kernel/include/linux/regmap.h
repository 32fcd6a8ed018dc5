/*
 * Registers behind one interface, with the locking, the checks and a cache done. Maps of MMIO work
 * in any context, and the others sleep. Calls give 0 or an error: -EINVAL off the stride, and -EIO
 * for a register that cannot be accessed so.
 */
#pragma once

#include "linux/delay.h"
#include "linux/device.h"
#include "linux/iopoll.h"
#include "linux/of.h"

API_BEGIN
struct i2c_client;
struct irq_domain;
struct regmap;
struct regmap_field;
struct regmap_irq_chip_data;
struct spi_device;

/* The kinds of cache differ only in how Linux stores them. */
enum regcache_type { REGCACHE_NONE, REGCACHE_RBTREE, REGCACHE_FLAT, REGCACHE_MAPLE };
enum regmap_endian {
	REGMAP_ENDIAN_DEFAULT,
	REGMAP_ENDIAN_BIG,
	REGMAP_ENDIAN_LITTLE,
	REGMAP_ENDIAN_NATIVE
};

struct reg_default {
	unsigned int reg, def;
};

struct reg_sequence {
	unsigned int reg, def, delay_us;
};

struct regmap_range {
	unsigned int range_min, range_max;
};

/* A register passes if it is in no "no" range, and in a "yes" range if there are any. */
struct regmap_access_table {
	const struct regmap_range *yes_ranges;
	unsigned int n_yes_ranges;
	const struct regmap_range *no_ranges;
	unsigned int n_no_ranges;
};

/* Registers that are reached a page at a time, through a window. */
struct regmap_range_cfg {
	const char *name;
	unsigned int range_min, range_max;
	unsigned int selector_reg, selector_mask;
	int selector_shift;
	unsigned int window_start, window_len;
};

struct regmap_config {
	const char *name;
	int reg_bits, pad_bits, val_bits;
	int reg_stride;		   /* Register numbers are multiples of this; 0 means 1. */
	unsigned int reg_base;	   /* Added to the number before it goes to the bus, */
	int reg_shift;		   /* and then it is shifted right by this. */
	unsigned int max_register; /* 0 for no limit, unless the next is set. */
	bool max_register_is_0;

	/* A function goes before its table. With neither, every register passes but none is
	 * precious. */
	bool (*writeable_reg)(struct device *dev, unsigned int reg);
	bool (*readable_reg)(struct device *dev, unsigned int reg);
	bool (*volatile_reg)(struct device *dev, unsigned int reg);
	bool (*precious_reg)(struct device *dev, unsigned int reg);
	bool (*writeable_noinc_reg)(struct device *dev, unsigned int reg);
	bool (*readable_noinc_reg)(struct device *dev, unsigned int reg);
	const struct regmap_access_table *wr_table, *rd_table, *volatile_table, *precious_table,
		*wr_noinc_table, *rd_noinc_table;

	/* For a map with no bus. */
	int (*reg_read)(void *context, unsigned int reg, unsigned int *value);
	int (*reg_write)(void *context, unsigned int reg, unsigned int value);
	int (*reg_update_bits)(void *context, unsigned int reg, unsigned int mask,
			       unsigned int value);
	int (*read)(void *context, const void *reg, size_t reg_size, void *values, size_t size);
	int (*write)(void *context, const void *bytes, size_t size);
	size_t max_raw_read, max_raw_write;

	bool fast_io, can_sleep, disable_locking, use_raw_spinlock;
	void (*lock)(void *argument);
	void (*unlock)(void *argument);
	void *lock_arg;

	enum regcache_type cache_type;
	const struct reg_default *reg_defaults;
	unsigned int num_reg_defaults;
	/* Values from register 0 on. With only the number, they are read from the hardware. */
	const void *reg_defaults_raw;
	unsigned int num_reg_defaults_raw;

	/* Bits to set in the register's number as it is sent. The lowest byte is for the first. */
	unsigned long read_flag_mask, write_flag_mask;
	bool zero_flag_mask;
	bool use_single_read, use_single_write, use_relaxed_mmio, can_multi_write;
	enum regmap_endian reg_format_endian, val_format_endian;

	const struct regmap_range_cfg *ranges;
	unsigned int num_ranges;
};

/* A bus moves either bytes or whole registers. */
struct regmap_bus {
	bool fast_io;
	int (*write)(void *context, const void *bytes, size_t size);
	int (*gather_write)(void *context, const void *reg, size_t reg_size, const void *values,
			    size_t size);
	int (*read)(void *context, const void *reg, size_t reg_size, void *values, size_t size);
	int (*reg_write)(void *context, unsigned int reg, unsigned int value);
	int (*reg_read)(void *context, unsigned int reg, unsigned int *value);
	int (*reg_update_bits)(void *context, unsigned int reg, unsigned int mask,
			       unsigned int value);
	void (*free_context)(void *context);
	u8 read_flag_mask;
	enum regmap_endian reg_format_endian_default, val_format_endian_default;
	size_t max_raw_read, max_raw_write;
};

/* ERR_PTR() on failure. The clock, if it is named, runs for each access. */
struct regmap *regmap_init(struct device *dev, const struct regmap_bus *bus, void *context,
			   const struct regmap_config *config);
struct regmap *regmap_init_mmio_clk(struct device *dev, const char *clock, void __iomem *base,
				    const struct regmap_config *config);
struct regmap *regmap_init_i2c(struct i2c_client *client, const struct regmap_config *config);
struct regmap *regmap_init_spi(struct spi_device *spi, const struct regmap_config *config);
/* Has a new map, or an error, go with the device that it was made for. */
struct regmap *__devm_regmap(struct regmap *map);
void regmap_exit(struct regmap *map);

/* The device's newest map, with this name if that is given; or NULL. */
struct regmap *dev_get_regmap(struct device *dev, const char *name);
struct device *regmap_get_device(struct regmap *map);
int regmap_get_val_bytes(struct regmap *map);
int regmap_get_reg_stride(struct regmap *map);
int regmap_get_max_register(struct regmap *map);

int regmap_read(struct regmap *map, unsigned int reg, unsigned int *value);
int regmap_read_bypassed(struct regmap *map, unsigned int reg, unsigned int *value);
int regmap_write(struct regmap *map, unsigned int reg, unsigned int value);
/* Gives the bits in @mask their values from @value. It writes only for a change, or with @force. */
int regmap_update_bits_base(struct regmap *map, unsigned int reg, unsigned int mask,
			    unsigned int value, bool *changed, bool async, bool force);
/* 1 if all of @bits are set, 0 if not, or an error. */
int regmap_test_bits(struct regmap *map, unsigned int reg, unsigned int bits);

/* @count registers in a row, as an array of u8, u16 or u32. */
int regmap_bulk_read(struct regmap *map, unsigned int reg, void *values, size_t count);
int regmap_bulk_write(struct regmap *map, unsigned int reg, const void *values, size_t count);
/* The same as @size bytes in the device's order; the _noinc forms are for one register that is a
 * FIFO. */
int regmap_raw_read(struct regmap *map, unsigned int reg, void *bytes, size_t size);
int regmap_raw_write(struct regmap *map, unsigned int reg, const void *bytes, size_t size);
int regmap_noinc_read(struct regmap *map, unsigned int reg, void *bytes, size_t size);
int regmap_noinc_write(struct regmap *map, unsigned int reg, const void *bytes, size_t size);
/* Any registers, under one hold of the lock. */
int regmap_multi_reg_read(struct regmap *map, const unsigned int *regs, void *values, size_t count);
int regmap_multi_reg_write(struct regmap *map, const struct reg_sequence *writes, int count);
int regmap_multi_reg_write_bypassed(struct regmap *map, const struct reg_sequence *writes,
				    int count);
/* Writes them past the cache, now and before each sync. */
int regmap_register_patch(struct regmap *map, const struct reg_sequence *writes, int count);

/* While the device is off, only the cache is used. A sync then writes what it lacks. */
void regcache_cache_only(struct regmap *map, bool on);
void regcache_cache_bypass(struct regmap *map, bool on);
/* Says that the device has been reset to its defaults. */
void regcache_mark_dirty(struct regmap *map);
int regcache_sync(struct regmap *map);
int regcache_sync_region(struct regmap *map, unsigned int first, unsigned int last);
int regcache_drop_region(struct regmap *map, unsigned int first, unsigned int last);
bool regcache_reg_cached(struct regmap *map, unsigned int reg);
bool regmap_reg_in_ranges(unsigned int reg, const struct regmap_range *ranges, unsigned int count);

/* Some bits of a register, or of @id_size registers that are @id_offset apart. */
struct reg_field {
	unsigned int reg, lsb, msb;
	unsigned int id_size, id_offset;
};

struct regmap_field *regmap_field_alloc(struct regmap *map, struct reg_field place);
struct regmap_field *devm_regmap_field_alloc(struct device *dev, struct regmap *map,
					     struct reg_field place);
int devm_regmap_field_bulk_alloc(struct device *dev, struct regmap *map,
				 struct regmap_field **fields, const struct reg_field *places,
				 int count);
void regmap_field_free(struct regmap_field *field);
int regmap_fields_read(struct regmap_field *field, unsigned int id, unsigned int *value);
int regmap_fields_update_bits_base(struct regmap_field *field, unsigned int id, unsigned int mask,
				   unsigned int value, bool *changed, bool async, bool force);

/* An interrupt controller that is some registers of a map. Its lines are nested in one thread. */
struct regmap_irq {
	unsigned int reg_offset, mask;
};

struct regmap_irq_chip {
	const char *name;
	/* The first of each set of @num_regs registers, or 0 for none. A set bit masks in the one
	 * and unmasks in the other. */
	unsigned int status_base, mask_base, unmask_base, ack_base;
	unsigned int irq_reg_stride;
	unsigned int init_ack_masked : 1, use_ack : 1, ack_invert : 1, status_invert : 1;
	int num_regs;
	const struct regmap_irq *irqs;
	int num_irqs;
	int (*handle_pre_irq)(void *data);
	int (*handle_post_irq)(void *data);
	void *irq_drv_data;
};

int regmap_add_irq_chip(struct regmap *map, int irq, int flags, int irq_base,
			const struct regmap_irq_chip *chip, struct regmap_irq_chip_data **added);
int devm_regmap_add_irq_chip(struct device *dev, struct regmap *map, int irq, int flags,
			     int irq_base, const struct regmap_irq_chip *chip,
			     struct regmap_irq_chip_data **added);
void regmap_del_irq_chip(int irq, struct regmap_irq_chip_data *added);
int regmap_irq_get_virq(struct regmap_irq_chip_data *added, int index);
struct irq_domain *regmap_irq_get_domain(struct regmap_irq_chip_data *added);
API_END

#define regmap_init_mmio(dev, ...)     regmap_init_mmio_clk(dev, NULL, __VA_ARGS__)
#define devm_regmap_init(...)	       __devm_regmap(regmap_init(__VA_ARGS__))
#define devm_regmap_init_mmio(...)     __devm_regmap(regmap_init_mmio(__VA_ARGS__))
#define devm_regmap_init_mmio_clk(...) __devm_regmap(regmap_init_mmio_clk(__VA_ARGS__))
#define devm_regmap_init_i2c(...)      __devm_regmap(regmap_init_i2c(__VA_ARGS__))
#define devm_regmap_init_spi(...)      __devm_regmap(regmap_init_spi(__VA_ARGS__))

#define regmap_update_bits(...)		  regmap_update_bits_base(__VA_ARGS__, NULL, false, false)
#define regmap_update_bits_check(...)	  regmap_update_bits_base(__VA_ARGS__, false, false)
#define regmap_write_bits(...)		  regmap_update_bits_base(__VA_ARGS__, NULL, false, true)
#define regmap_set_bits(map, reg, bits)	  regmap_update_bits(map, reg, bits, UINT_MAX)
#define regmap_clear_bits(map, reg, bits) regmap_update_bits(map, reg, bits, 0)
#define regmap_assign_bits(map, reg, bits, on) \
	regmap_update_bits(map, reg, bits, (on) ? UINT_MAX : 0)

#define regmap_fields_update_bits(...) \
	regmap_fields_update_bits_base(__VA_ARGS__, NULL, false, false)
#define regmap_fields_write(field, id, value) regmap_fields_update_bits(field, id, UINT_MAX, value)
#define regmap_fields_force_write(field, id, value) \
	regmap_fields_update_bits_base(field, id, UINT_MAX, value, NULL, false, true)
#define regmap_field_read(field, value)	       regmap_fields_read(field, 0, value)
#define regmap_field_write(field, value)       regmap_fields_write(field, 0, value)
#define regmap_field_force_write(field, value) regmap_fields_force_write(field, 0, value)
#define regmap_field_update_bits(field, mask, value) \
	regmap_fields_update_bits(field, 0, mask, value)
#define regmap_field_set_bits(field, bits)   regmap_field_update_bits(field, bits, UINT_MAX)
#define regmap_field_clear_bits(field, bits) regmap_field_update_bits(field, bits, 0)

/* As in linux/iopoll.h, except that a failed read ends the wait with its error. */
#define __regmap_poll(poll, read, value, condition, pause_us, timeout_us, ...)           \
	({                                                                               \
		int __failure;                                                           \
		int __waited = poll(read, __failure, __failure || (condition), pause_us, \
				    timeout_us, false, __VA_ARGS__, &(value));           \
		__failure ?: __waited;                                                   \
	})
#define regmap_read_poll_timeout(map, reg, ...) \
	__regmap_poll(read_poll_timeout, regmap_read, __VA_ARGS__, map, reg)
#define regmap_read_poll_timeout_atomic(map, reg, ...) \
	__regmap_poll(read_poll_timeout_atomic, regmap_read, __VA_ARGS__, map, reg)
#define regmap_field_read_poll_timeout(field, ...) \
	__regmap_poll(read_poll_timeout, regmap_fields_read, __VA_ARGS__, field, 0)

#define regmap_reg_range(first, last)	 { .range_min = first, .range_max = last }
#define REG_SEQ(number, value, pause_us) { .reg = number, .def = value, .delay_us = pause_us }
#define REG_SEQ0(number, value)		 REG_SEQ(number, value, 0)
#define REG_FIELD(number, low, high)	 { .reg = number, .lsb = low, .msb = high }
#define REG_FIELD_ID(number, low, high, count, step) { number, low, high, count, step }
#define REGMAP_IRQ_REG(index, offset, bit) [index] = { .reg_offset = (offset), .mask = (bit) }
#define REGMAP_UPSHIFT(bits)		   (-(bits))
#define REGMAP_DOWNSHIFT(bits)		   (bits)
