#include "linux/mfd/syscon.h"

#include <map>

#include "kernel/lib/format.h"

namespace drydock {
namespace {

// Drops the reference that looking the node up took.
regmap* map_of_found(device_node* node) {
  if (!node) return error_pointer(-ENODEV);
  regmap* map = syscon_node_to_regmap(node);
  of_node_put(node);
  return map;
}

}  // namespace

regmap* syscon_node_to_regmap(device_node* node) {
  return of_device_is_compatible(node, "syscon") ? device_node_to_regmap(node)
                                                 : error_pointer(-EINVAL);
}

regmap* device_node_to_regmap(device_node* node) {
  static std::map<const device_node*, regmap*> maps;
  if (maps.contains(node)) return maps[node];
  resource registers{};
  if (of_address_to_resource(node, 0, &registers)) return error_pointer(-EINVAL);
  void* base = of_iomap(node, 0);
  if (!base) return error_pointer(-ENOMEM);
  const regmap_config config{.reg_bits = 32,
                             .val_bits = 32,
                             .reg_stride = 4,
                             .max_register = resource_size(&registers) - 4};
  regmap* map = regmap_init_mmio(nullptr, base, &config);
  if (IS_ERR(map)) {
    iounmap(base);
    return map;
  }
  return maps[node] = map;
}

regmap* syscon_regmap_lookup_by_phandle(device_node* node, const char* property) {
  return map_of_found(property ? of_parse_phandle(node, property, 0) : of_node_get(node));
}

regmap* syscon_regmap_lookup_by_phandle_args(device_node* node, const char* property, int count,
                                             unsigned* arguments) {
  of_phandle_args found{};
  if (const int error = of_parse_phandle_with_fixed_args(node, property, count, 0, &found))
    return error_pointer(error);
  std::memcpy(arguments, found.args, count * sizeof(*arguments));
  return map_of_found(found.np);
}

regmap* syscon_regmap_lookup_by_compatible(const char* compatible) {
  return map_of_found(of_find_compatible_node(nullptr, nullptr, compatible));
}

}  // namespace drydock
