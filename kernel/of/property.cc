// Reading a node's properties.
#include <algorithm>
#include <string_view>

#include "linux/of.h"
#include "linux/unaligned.h"

namespace drydock {
namespace {

// Gives the bytes of a property that has some, or the error that every reader shares.
int find_value(const device_node* node, const char* name, std::string_view& value) {
  const property* found = of_find_property(node, name, nullptr);
  if (!found) return -EINVAL;
  value = {static_cast<const char*>(found->value), static_cast<size_t>(found->length)};
  return value.empty() ? -ENODATA : 0;
}

template <class T>
int read_array(const device_node* node, const char* name, size_t first, T* values, size_t count) {
  std::string_view value;
  if (const int error = find_value(node, name, value)) return error;
  if (value.size() / sizeof(T) < first + count) return -EOVERFLOW;
  for (size_t i = 0; i < count; ++i) {
    const std::string_view element = value.substr((first + i) * sizeof(T), sizeof(T));
    std::ranges::reverse_copy(element, reinterpret_cast<char*>(&values[i]));
  }
  return 0;
}

template <class T>
int read_variable(const device_node* node, const char* name, T* values, size_t least, size_t most) {
  std::string_view value;
  if (const int error = find_value(node, name, value)) return error;
  const size_t count = most ? value.size() / sizeof(T) : least;
  if (count < least || (most && count > most)) return -EOVERFLOW;
  const int error = read_array(node, name, 0, values, count);
  return error ? error : static_cast<int>(count);
}

// Reads the entry of a phandle list that starts at `cell`, and moves that past it. It holds no
// reference, and has no node where the list has 0 for an empty place.
int next_entry(const device_node* node, const char* name, const char* cells_name, int cells,
               u32& cell, of_phandle_args& entry) {
  u32 handle = 0;
  if (of_property_read_u32_index(node, name, cell++, &handle)) return -ENOENT;
  entry = {of_find_node_by_phandle(handle)};
  of_node_put(entry.np);
  if (!handle) return 0;
  u32 count = cells_name ? cells : std::max(cells, 0);
  if (cells_name) of_property_read_u32(entry.np, cells_name, &count);
  if (!entry.np || count > MAX_PHANDLE_ARGS || read_array(node, name, cell, entry.args, count))
    return -EINVAL;
  entry.args_count = static_cast<int>(count);
  cell += count;
  return 0;
}

}  // namespace

property* of_find_property(const device_node* node, const char* name, int* length) {
  property* found = node ? node->properties : nullptr;
  while (found && std::strcmp(found->name, name) != 0) found = found->next;
  if (found && length) *length = found->length;
  return found;
}

const void* of_get_property(const device_node* node, const char* name, int* length) {
  const property* found = of_find_property(node, name, length);
  return found ? found->value : nullptr;
}

int of_property_read_u8_array(const device_node* node, const char* name, u8* values, size_t count) {
  return read_array(node, name, 0, values, count);
}

int of_property_read_u16_array(const device_node* node, const char* name, u16* values,
                               size_t count) {
  return read_array(node, name, 0, values, count);
}

int of_property_read_u32_array(const device_node* node, const char* name, u32* values,
                               size_t count) {
  return read_array(node, name, 0, values, count);
}

int of_property_read_u64_array(const device_node* node, const char* name, u64* values,
                               size_t count) {
  return read_array(node, name, 0, values, count);
}

int of_property_read_variable_u8_array(const device_node* node, const char* name, u8* values,
                                       size_t least, size_t most) {
  return read_variable(node, name, values, least, most);
}

int of_property_read_variable_u32_array(const device_node* node, const char* name, u32* values,
                                        size_t least, size_t most) {
  return read_variable(node, name, values, least, most);
}

int of_property_read_string_array(const device_node* node, const char* name, const char** values,
                                  size_t most) {
  const int count = of_property_count_strings(node, name);
  if (count < 0 || !values) return count;
  const int taken = static_cast<int>(std::min<size_t>(count, most));
  for (int i = 0; i < taken; ++i) of_property_read_string_index(node, name, i, &values[i]);
  return taken;
}

int of_property_read_u32_index(const device_node* node, const char* name, u32 index, u32* value) {
  return read_array(node, name, index, value, 1);
}

int of_property_read_u64(const device_node* node, const char* name, u64* value) {
  return read_array(node, name, 0, value, 1);
}

int of_property_count_elems_of_size(const device_node* node, const char* name, int size) {
  int length = 0;
  return of_find_property(node, name, &length) && length % size == 0 ? length / size : -EINVAL;
}

int of_property_read_string_index(const device_node* node, const char* name, int index,
                                  const char** value) {
  std::string_view rest;
  if (const int error = find_value(node, name, rest)) return error;
  if (rest.back()) return -EILSEQ;
  for (; index && !rest.empty(); --index) rest.remove_prefix(rest.find('\0') + 1);
  if (rest.empty()) return -ENODATA;
  *value = rest.data();
  return 0;
}

int of_property_count_strings(const device_node* node, const char* name) {
  std::string_view value;
  if (const int error = find_value(node, name, value)) return error;
  return value.back() ? -EILSEQ : static_cast<int>(std::ranges::count(value, '\0'));
}

int of_property_match_string(const device_node* node, const char* name, const char* string) {
  for (int index = 0;; ++index) {
    const char* each = nullptr;
    if (const int error = of_property_read_string_index(node, name, index, &each)) return error;
    if (std::strcmp(each, string) == 0) return index;
  }
}

device_node* of_parse_phandle(const device_node* node, const char* name, int index) {
  u32 handle = 0;
  return index < 0 || of_property_read_u32_index(node, name, index, &handle)
             ? nullptr
             : of_find_node_by_phandle(handle);
}

int __of_parse_phandle_with_args(const device_node* node, const char* name, const char* cells_name,
                                 int cells, int index, of_phandle_args* out) {
  if (index < 0) return -EINVAL;
  of_phandle_args entry{};
  for (u32 cell = 0; index >= 0; --index) {
    if (const int error = next_entry(node, name, cells_name, cells, cell, entry)) return error;
  }
  if (!of_node_get(entry.np)) return -ENOENT;
  *out = entry;
  return 0;
}

int of_count_phandle_with_args(const device_node* node, const char* name, const char* cells_name) {
  if (!of_property_present(node, name)) return -ENOENT;
  of_phandle_args entry{};
  u32 cell = 0;
  for (int count = 0;; ++count) {
    if (const int error = next_entry(node, name, cells_name, -1, cell, entry))
      return error == -ENOENT ? count : error;
  }
}

}  // namespace drydock
