/*
 * The device tree. A function that returns a node has taken a reference, for of_node_put(). One
 * that steps from a node to the next drops the reference to the one before. All take a NULL node.
 */
#pragma once

#include "linux/device.h"
#include "linux/ioport.h"
#include "linux/mod_devicetable.h"

#define MAX_PHANDLE_ARGS    16
#define of_match_ptr(table) (table)

API_BEGIN
typedef u32 phandle;

struct property {
	const char *name;
	int length;
	const void *value;
	struct property *next;
};

/* A node as linux/property.h sees it. */
struct fwnode_handle {
	struct device *dev;
};

struct device_node {
	struct fwnode_handle fwnode;
	const char *name;      /* "ethernet" */
	const char *full_name; /* "ethernet@20b4000" */
	u32 phandle;
	struct property *properties;
	struct device_node *parent;
	struct device_node *child;
	struct device_node *sibling;
	int references;
	bool populated; /* It has become a device. */
};

/* One entry of a list such as "clocks". */
struct of_phandle_args {
	struct device_node *np;
	int args_count;
	u32 args[MAX_PHANDLE_ARGS];
};

extern struct device_node *of_root;

static inline struct fwnode_handle *of_fwnode_handle(const struct device_node *node)
{
	return (struct fwnode_handle *)node;
}
static inline bool is_of_node(const struct fwnode_handle *fwnode)
{
	return !IS_ERR_OR_NULL(fwnode);
}
static inline struct device_node *to_of_node(const struct fwnode_handle *fwnode)
{
	return is_of_node(fwnode) ? (struct device_node *)fwnode : NULL;
}
static inline const char *of_node_full_name(const struct device_node *node)
{
	return node ? node->full_name : "<no-node>";
}

struct device_node *of_node_get(struct device_node *node);
void of_node_put(struct device_node *node);

/* The path may start with an alias. */
struct device_node *of_find_node_by_path(const char *path);
struct device_node *of_find_node_by_phandle(phandle handle);
/* These search the whole tree, after @from. */
struct device_node *of_find_all_nodes(struct device_node *from);
struct device_node *of_find_compatible_node(struct device_node *from, const char *type,
					    const char *compatible);

struct device_node *of_find_node_by_name(struct device_node *from, const char *name);
struct device_node *of_find_matching_node_and_match(struct device_node *from,
						    const struct of_device_id *table,
						    const struct of_device_id **match);
#define of_find_matching_node(from, table) of_find_matching_node_and_match(from, table, NULL)
#define for_each_compatible_node(node, type, compatible) \
	for ((node) = NULL; ((node) = of_find_compatible_node(node, type, compatible));)
#define for_each_matching_node(node, table) \
	for ((node) = NULL; ((node) = of_find_matching_node(node, table));)

struct device_node *of_get_available_child_by_name(const struct device_node *node,
						   const char *name);
struct device_node *of_get_compatible_child(const struct device_node *node, const char *compatible);
int of_get_available_child_count(const struct device_node *node);
struct device_node *of_get_parent(const struct device_node *node);
struct device_node *of_get_child_by_name(const struct device_node *node, const char *name);
struct device_node *of_get_next_child(const struct device_node *node, struct device_node *prev);
struct device_node *of_get_next_available_child(const struct device_node *node,
						struct device_node *prev);
int of_get_child_count(const struct device_node *node);

#define for_each_child_of_node(parent, child) \
	for ((child) = NULL; ((child) = of_get_next_child(parent, child));)
#define for_each_available_child_of_node(parent, child) \
	for ((child) = NULL; ((child) = of_get_next_available_child(parent, child));)

#ifndef __cplusplus
DEFINE_FREE(device_node, struct device_node *, of_node_put(_T))
/* These declare @child, and drop the reference however the loop is left. */
#define for_each_child_of_node_scoped(parent, child)                \
	for (struct device_node * child __free(device_node) = NULL; \
	     (child = of_get_next_child(parent, child));)
#define for_each_available_child_of_node_scoped(parent, child)      \
	for (struct device_node * child __free(device_node) = NULL; \
	     (child = of_get_next_available_child(parent, child));)
#endif

/* Positive for a match, and greater the earlier it stands in the node's list. */
int of_device_is_compatible(const struct device_node *node, const char *compatible);
bool of_machine_is_compatible(const char *compatible);
bool of_device_is_available(const struct device_node *node);
bool of_node_name_eq(const struct device_node *node, const char *name);

/* N if the alias @stemN names this node, or -ENODEV. */
int of_alias_get_id(const struct device_node *node, const char *stem);
int of_alias_get_highest_id(const char *stem);
/* Its first "compatible", without the vendor. */
int of_alias_from_compatible(const struct device_node *node, char *name, int size);

/* The most specific entry that fits, or NULL. */
const struct of_device_id *of_match_node(const struct of_device_id *table,
					 const struct device_node *node);

static inline const struct of_device_id *of_match_device(const struct of_device_id *table,
							 const struct device *dev)
{
	return of_match_node(table, dev->of_node);
}

#define of_device_get_match_data device_get_match_data

struct property *of_find_property(const struct device_node *node, const char *name, int *length);
const void *of_get_property(const struct device_node *node, const char *name, int *length);

static inline bool of_property_present(const struct device_node *node, const char *name)
{
	return of_find_property(node, name, NULL);
}

#define of_property_read_bool	      of_property_present
#define of_device_is_big_endian(node) of_property_present(node, "big-endian")
#define of_device_is_system_power_controller(node) \
	of_property_present(node, "system-power-controller")

/* Reads give 0, or -EINVAL if it is absent, -ENODATA if empty and -EOVERFLOW if too short. */
int of_property_read_u8_array(const struct device_node *node, const char *name, u8 *values,
			      size_t count);
int of_property_read_u16_array(const struct device_node *node, const char *name, u16 *values,
			       size_t count);
int of_property_read_u32_array(const struct device_node *node, const char *name, u32 *values,
			       size_t count);
int of_property_read_u64_array(const struct device_node *node, const char *name, u64 *values,
			       size_t count);
/* These give how many they read: all that there are, from @least to @most, or with 0 just @least.
 */
int of_property_read_variable_u8_array(const struct device_node *node, const char *name, u8 *values,
				       size_t least, size_t most);
int of_property_read_variable_u32_array(const struct device_node *node, const char *name,
					u32 *values, size_t least, size_t most);
/* Up to @most of them. With NULL, it only counts. */
int of_property_read_string_array(const struct device_node *node, const char *name,
				  const char **values, size_t most);
#define of_property_for_each_u32(node, name, value)                                              \
	for (u32 __index = 0; !of_property_read_u32_index(node, name, __index, (u32 *)&(value)); \
	     __index++)
int of_property_read_u32_index(const struct device_node *node, const char *name, u32 index,
			       u32 *value);
int of_property_read_u64(const struct device_node *node, const char *name, u64 *value);
int of_property_read_string_index(const struct device_node *node, const char *name, int index,
				  const char **value);

static inline int of_property_read_u8(const struct device_node *node, const char *name, u8 *value)
{
	return of_property_read_u8_array(node, name, value, 1);
}

static inline int of_property_read_u16(const struct device_node *node, const char *name, u16 *value)
{
	return of_property_read_u16_array(node, name, value, 1);
}

static inline int of_property_read_u32(const struct device_node *node, const char *name, u32 *value)
{
	return of_property_read_u32_array(node, name, value, 1);
}

static inline int of_property_read_s32(const struct device_node *node, const char *name, s32 *value)
{
	return of_property_read_u32(node, name, (u32 *)value);
}

static inline int of_property_read_string(const struct device_node *node, const char *name,
					  const char **value)
{
	return of_property_read_string_index(node, name, 0, value);
}

/* A count or an index, or an error as above. */
int of_property_count_elems_of_size(const struct device_node *node, const char *name, int size);
#define of_property_count_u32_elems(node, name) \
	of_property_count_elems_of_size(node, name, sizeof(u32))
#define of_property_count_u8_elems(node, name) \
	of_property_count_elems_of_size(node, name, sizeof(u8))
#define of_property_count_u16_elems(node, name) \
	of_property_count_elems_of_size(node, name, sizeof(u16))
#define of_property_count_u64_elems(node, name) \
	of_property_count_elems_of_size(node, name, sizeof(u64))
int of_property_count_strings(const struct device_node *node, const char *name);
int of_property_match_string(const struct device_node *node, const char *name, const char *string);

struct device_node *of_parse_phandle(const struct device_node *node, const char *name, int index);
/* Each provider's @cells_name, or failing that @cells, says how many arguments follow it. -ENOENT
 * past the end. */
int __of_parse_phandle_with_args(const struct device_node *node, const char *name,
				 const char *cells_name, int cells, int index,
				 struct of_phandle_args *out);
#define of_parse_phandle_with_args(node, name, cells_name, ...) \
	__of_parse_phandle_with_args(node, name, cells_name, -1, __VA_ARGS__)
#define of_parse_phandle_with_optional_args(node, name, cells_name, ...) \
	__of_parse_phandle_with_args(node, name, cells_name, 0, __VA_ARGS__)
#define of_parse_phandle_with_fixed_args(node, name, ...) \
	__of_parse_phandle_with_args(node, name, NULL, __VA_ARGS__)
int of_count_phandle_with_args(const struct device_node *node, const char *name,
			       const char *cells_name);

/* Entry @index of "reg", as the CPU sees it. -EINVAL if there is none. */
int of_address_to_resource(struct device_node *node, int index, struct resource *res);
void __iomem *of_iomap(struct device_node *node, int index);

/* The interrupt number of an entry of "interrupts", or an error. */
int of_irq_get(struct device_node *node, int index);
int of_irq_get_byname(struct device_node *node, const char *name);
/* The same, with 0 for any error. */
unsigned int irq_of_parse_and_map(struct device_node *node, int index);
int of_irq_count(struct device_node *node);
API_END

#include "linux/property.h"

#define of_node_cmp strcasecmp
