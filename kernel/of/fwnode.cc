// The functions of linux/property.h that are more than another name for one of linux/of.h.
#include <algorithm>

#include "kernel/lib/format.h"
#include "linux/property.h"

namespace drydock {
namespace {

template <class T>
int read_or_count(const fwnode_handle* fwnode, const char* name, T* values, size_t count,
                  int (*read)(const device_node*, const char*, T*, size_t)) {
  return values ? read(to_of_node(fwnode), name, values, count)
                : of_property_count_elems_of_size(to_of_node(fwnode), name, sizeof(T));
}

}  // namespace

int fwnode_property_read_u8_array(const fwnode_handle* fwnode, const char* name, u8* values,
                                  size_t count) {
  return read_or_count(fwnode, name, values, count, of_property_read_u8_array);
}

int fwnode_property_read_u16_array(const fwnode_handle* fwnode, const char* name, u16* values,
                                   size_t count) {
  return read_or_count(fwnode, name, values, count, of_property_read_u16_array);
}

int fwnode_property_read_u32_array(const fwnode_handle* fwnode, const char* name, u32* values,
                                   size_t count) {
  return read_or_count(fwnode, name, values, count, of_property_read_u32_array);
}

int fwnode_property_read_u64_array(const fwnode_handle* fwnode, const char* name, u64* values,
                                   size_t count) {
  return read_or_count(fwnode, name, values, count, of_property_read_u64_array);
}

int fwnode_property_get_reference_args(const fwnode_handle* fwnode, const char* name,
                                       const char* cells_name, unsigned count, unsigned index,
                                       fwnode_reference_args* out) {
  of_phandle_args found{};
  if (const int error = __of_parse_phandle_with_args(to_of_node(fwnode), name, cells_name,
                                                     cells_name ? -1 : count, index, &found))
    return error;
  *out = {&found.np->fwnode, static_cast<unsigned>(found.args_count)};
  std::copy_n(found.args, found.args_count, out->args);
  return 0;
}

fwnode_handle* fwnode_find_reference(const fwnode_handle* fwnode, const char* name,
                                     unsigned index) {
  fwnode_reference_args found{};
  const int error = fwnode_property_get_reference_args(fwnode, name, nullptr, 0, index, &found);
  return error ? error_pointer(error) : found.fwnode;
}

const char* fwnode_get_name(const fwnode_handle* fwnode) {
  return to_of_node(fwnode) ? to_of_node(fwnode)->full_name : nullptr;
}

const void* device_get_match_data(const device* dev) {
  const of_device_id* entry =
      dev->driver ? of_match_device(dev->driver->of_match_table, dev) : nullptr;
  return entry ? entry->data : nullptr;
}

int device_match_fwnode(device* dev, const void* fwnode) {
  return fwnode && dev_fwnode(dev) == fwnode;
}

void device_set_of_node_from_dev(device* dev, const device* other) {
  of_node_put(std::exchange(dev->of_node, of_node_get(other->of_node)));
}

}  // namespace drydock
