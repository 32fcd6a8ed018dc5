/*
 * Properties, whatever describes them. Here that is the device tree, so these follow linux/of.h.
 * A reader of an array that is given NULL for the values gives their number.
 */
#pragma once

#include "linux/of.h"

API_BEGIN
struct fwnode_reference_args {
	struct fwnode_handle *fwnode;
	unsigned int nargs;
	u64 args[MAX_PHANDLE_ARGS];
};

static inline struct fwnode_handle *dev_fwnode(const struct device *dev)
{
	return dev->of_node ? &dev->of_node->fwnode : dev->fwnode;
}

static inline void device_set_node(struct device *dev, struct fwnode_handle *fwnode)
{
	dev->fwnode = fwnode;
	dev->of_node = to_of_node(fwnode);
}

/* The data of the entry in its driver's of_match_table that matched. */
const void *device_get_match_data(const struct device *dev);

int fwnode_property_read_u8_array(const struct fwnode_handle *fwnode, const char *name, u8 *values,
				  size_t count);
int fwnode_property_read_u16_array(const struct fwnode_handle *fwnode, const char *name,
				   u16 *values, size_t count);
int fwnode_property_read_u32_array(const struct fwnode_handle *fwnode, const char *name,
				   u32 *values, size_t count);
int fwnode_property_read_u64_array(const struct fwnode_handle *fwnode, const char *name,
				   u64 *values, size_t count);
int fwnode_property_get_reference_args(const struct fwnode_handle *fwnode, const char *name,
				       const char *cells_name, unsigned int count,
				       unsigned int index, struct fwnode_reference_args *out);
/* ERR_PTR() if there is none. */
struct fwnode_handle *fwnode_find_reference(const struct fwnode_handle *fwnode, const char *name,
					    unsigned int index);
const char *fwnode_get_name(const struct fwnode_handle *fwnode);

static inline struct fwnode_handle *fwnode_handle_get(struct fwnode_handle *fwnode)
{
	return of_fwnode_handle(of_node_get(to_of_node(fwnode)));
}
static inline void fwnode_handle_put(struct fwnode_handle *fwnode)
{
	of_node_put(to_of_node(fwnode));
}
API_END

#define fwnode_property_present(fwnode, name) of_property_present(to_of_node(fwnode), name)
#define fwnode_property_read_bool	      fwnode_property_present
#define fwnode_property_read_string(fwnode, ...) \
	of_property_read_string(to_of_node(fwnode), __VA_ARGS__)
#define fwnode_property_read_string_array(fwnode, ...) \
	of_property_read_string_array(to_of_node(fwnode), __VA_ARGS__)
#define fwnode_property_string_array_count(fwnode, name) \
	of_property_count_strings(to_of_node(fwnode), name)
#define fwnode_property_match_string(fwnode, ...) \
	of_property_match_string(to_of_node(fwnode), __VA_ARGS__)
#define fwnode_property_read_u8(fwnode, name, value) \
	fwnode_property_read_u8_array(fwnode, name, value, 1)
#define fwnode_property_read_u16(fwnode, name, value) \
	fwnode_property_read_u16_array(fwnode, name, value, 1)
#define fwnode_property_read_u32(fwnode, name, value) \
	fwnode_property_read_u32_array(fwnode, name, value, 1)
#define fwnode_property_read_u64(fwnode, name, value) \
	fwnode_property_read_u64_array(fwnode, name, value, 1)
#define fwnode_property_count_u8(fwnode, name) fwnode_property_read_u8_array(fwnode, name, NULL, 0)
#define fwnode_property_count_u16(fwnode, name) \
	fwnode_property_read_u16_array(fwnode, name, NULL, 0)
#define fwnode_property_count_u32(fwnode, name) \
	fwnode_property_read_u32_array(fwnode, name, NULL, 0)
#define fwnode_property_count_u64(fwnode, name) \
	fwnode_property_read_u64_array(fwnode, name, NULL, 0)

#define fwnode_device_is_available(fwnode) of_device_is_available(to_of_node(fwnode))
#define fwnode_device_is_compatible(fwnode, name) \
	(of_device_is_compatible(to_of_node(fwnode), name) > 0)
#define fwnode_name_eq(fwnode, name)	    of_node_name_eq(to_of_node(fwnode), name)
#define fwnode_irq_get(fwnode, index)	    of_irq_get(to_of_node(fwnode), index)
#define fwnode_irq_get_byname(fwnode, name) of_irq_get_byname(to_of_node(fwnode), name)
#define fwnode_iomap(fwnode, index)	    of_iomap(to_of_node(fwnode), index)
#define fwnode_get_parent(fwnode)	    of_fwnode_handle(of_get_parent(to_of_node(fwnode)))

/* Children that are disabled are left out of all of these. */
#define fwnode_get_named_child_node(fwnode, name) \
	of_fwnode_handle(of_get_available_child_by_name(to_of_node(fwnode), name))
#define fwnode_get_next_child_node(fwnode, prev) \
	of_fwnode_handle(of_get_next_available_child(to_of_node(fwnode), to_of_node(prev)))
#define fwnode_get_next_available_child_node fwnode_get_next_child_node
#define fwnode_for_each_child_node(fwnode, child) \
	for ((child) = NULL; ((child) = fwnode_get_next_child_node(fwnode, child));)
#define fwnode_for_each_available_child_node fwnode_for_each_child_node

#define device_property_present(dev, name) fwnode_property_present(dev_fwnode(dev), name)
#define device_property_read_bool	   device_property_present
#define device_property_read_u8(dev, ...)  fwnode_property_read_u8(dev_fwnode(dev), __VA_ARGS__)
#define device_property_read_u16(dev, ...) fwnode_property_read_u16(dev_fwnode(dev), __VA_ARGS__)
#define device_property_read_u32(dev, ...) fwnode_property_read_u32(dev_fwnode(dev), __VA_ARGS__)
#define device_property_read_u64(dev, ...) fwnode_property_read_u64(dev_fwnode(dev), __VA_ARGS__)
#define device_property_read_u8_array(dev, ...) \
	fwnode_property_read_u8_array(dev_fwnode(dev), __VA_ARGS__)
#define device_property_read_u16_array(dev, ...) \
	fwnode_property_read_u16_array(dev_fwnode(dev), __VA_ARGS__)
#define device_property_read_u32_array(dev, ...) \
	fwnode_property_read_u32_array(dev_fwnode(dev), __VA_ARGS__)
#define device_property_read_u64_array(dev, ...) \
	fwnode_property_read_u64_array(dev_fwnode(dev), __VA_ARGS__)
#define device_property_count_u8(dev, ...)  fwnode_property_count_u8(dev_fwnode(dev), __VA_ARGS__)
#define device_property_count_u16(dev, ...) fwnode_property_count_u16(dev_fwnode(dev), __VA_ARGS__)
#define device_property_count_u32(dev, ...) fwnode_property_count_u32(dev_fwnode(dev), __VA_ARGS__)
#define device_property_count_u64(dev, ...) fwnode_property_count_u64(dev_fwnode(dev), __VA_ARGS__)
#define device_property_read_string(dev, ...) \
	fwnode_property_read_string(dev_fwnode(dev), __VA_ARGS__)
#define device_property_read_string_array(dev, ...) \
	fwnode_property_read_string_array(dev_fwnode(dev), __VA_ARGS__)
#define device_property_string_array_count(dev, ...) \
	fwnode_property_string_array_count(dev_fwnode(dev), __VA_ARGS__)
#define device_property_match_string(dev, ...) \
	fwnode_property_match_string(dev_fwnode(dev), __VA_ARGS__)

#define device_is_compatible(dev, name)	       fwnode_device_is_compatible(dev_fwnode(dev), name)
#define device_is_big_endian(dev)	       device_property_present(dev, "big-endian")
#define device_get_named_child_node(dev, name) fwnode_get_named_child_node(dev_fwnode(dev), name)
#define device_get_next_child_node(dev, prev)  fwnode_get_next_child_node(dev_fwnode(dev), prev)
#define device_get_child_node_count(dev) \
	((unsigned int)of_get_available_child_count(to_of_node(dev_fwnode(dev))))
#define device_for_each_child_node(dev, child) fwnode_for_each_child_node(dev_fwnode(dev), child)

#ifndef __cplusplus
DEFINE_FREE(fwnode_handle, struct fwnode_handle *, fwnode_handle_put(_T))
/* It declares @child, and drops the reference however the loop is left. */
#define device_for_each_child_node_scoped(dev, child)                   \
	for (struct fwnode_handle * child __free(fwnode_handle) = NULL; \
	     (child = device_get_next_child_node(dev, child));)
#endif
