/* The pieces of a small memory that a node names in "nvmem-cells". All of these sleep. */
#pragma once

#include "linux/of.h"

API_BEGIN
struct nvmem_cell;
struct nvmem_device;

/* @name is from "nvmem-cell-names", or NULL for the first. ERR_PTR() on failure. */
struct nvmem_cell *of_nvmem_cell_get(struct device_node *node, const char *name);
#define nvmem_cell_get(dev, name) of_nvmem_cell_get((dev)->of_node, name)
struct nvmem_cell *devm_nvmem_cell_get(struct device *dev, const char *name);
void nvmem_cell_put(struct nvmem_cell *cell);

/* Its contents, to kfree(), or an ERR_PTR(). */
void *nvmem_cell_read(struct nvmem_cell *cell, size_t *size);
/* Gives @size, which must be the cell's, or an error. */
int nvmem_cell_write(struct nvmem_cell *cell, void *bytes, size_t size);

/* Gets, reads and puts a cell that has @size bytes, or unless @exact fewer. */
int __nvmem_cell_read_number(struct device *dev, const char *name, void *value, size_t size,
			     bool exact);

/* These give the number of bytes, or an error. */
int nvmem_device_read(struct nvmem_device *nvmem, unsigned int offset, size_t size, void *bytes);
int nvmem_device_write(struct nvmem_device *nvmem, unsigned int offset, size_t size, void *bytes);
API_END

#define nvmem_cell_read_u8(...)	 __nvmem_cell_read_number(__VA_ARGS__, sizeof(u8), true)
#define nvmem_cell_read_u16(...) __nvmem_cell_read_number(__VA_ARGS__, sizeof(u16), true)
#define nvmem_cell_read_u32(...) __nvmem_cell_read_number(__VA_ARGS__, sizeof(u32), true)
#define nvmem_cell_read_u64(...) __nvmem_cell_read_number(__VA_ARGS__, sizeof(u64), true)
#define nvmem_cell_read_variable_le_u32(...) \
	__nvmem_cell_read_number(__VA_ARGS__, sizeof(u32), false)
#define nvmem_cell_read_variable_le_u64(...) \
	__nvmem_cell_read_number(__VA_ARGS__, sizeof(u64), false)
