// The nodes of the device tree, and finding one's way among them.
#include <libfdt.h>
#include <strings.h>

#include <deque>
#include <map>

#include "kernel/core/events.h"
#include "kernel/core/machine.h"
#include "kernel/of/of.h"
#include "soc/board.h"

namespace drydock {

device_node* of_root;

namespace {

struct TreeNode : device_node {
  soc::Node source;
  std::string base_name;
  bool available;
};

// In the order of the blob, which is depth first.
std::map<int, TreeNode> nodes;
std::deque<property> properties;

device_node* unflatten(const soc::Node& source, device_node* parent) {
  const std::string_view name = source.name();
  TreeNode& node =
      nodes
          .emplace(
              source.offset(),
              TreeNode{{}, source, std::string(name.substr(0, name.find('@'))), source.enabled()})
          .first->second;
  node.name = node.base_name.c_str();
  node.full_name = name.data();
  node.phandle = fdt_get_phandle(board().tree(), source.offset());
  node.parent = parent;

  property** last_property = &node.properties;
  int offset = 0;
  fdt_for_each_property_offset(offset, board().tree(), source.offset()) {
    property& added = properties.emplace_back();
    added.value = fdt_getprop_by_offset(board().tree(), offset, &added.name, &added.length);
    *std::exchange(last_property, &added.next) = &added;
  }
  device_node** last_child = &node.child;
  for (const soc::Node& child : source.children()) {
    *last_child = unflatten(child, &node);
    last_child = &(*last_child)->sibling;
  }
  return &node;
}

device_node* get_found(const std::optional<soc::Node>& found) {
  return found ? of_node_get(kernel_node(*found)) : nullptr;
}

std::string path_of(const device_node& node) {
  return node.parent ? path_of(*node.parent) + "/" + node.full_name : "";
}

// The greatest N of the aliases stemN, or of those that stand for `path`.
int highest_alias(std::string_view stem, const char* path) {
  const device_node* aliases = of_root->child;
  while (aliases && !of_node_name_eq(aliases, "aliases")) aliases = aliases->sibling;
  int highest = -ENODEV;
  for (const property* alias = aliases ? aliases->properties : nullptr; alias;
       alias = alias->next) {
    int id = 0;
    if (std::string_view(alias->name).starts_with(stem) &&
        !kstrtoint(alias->name + stem.size(), 10, &id) &&
        (!path || of_property_match_string(aliases, alias->name, path) == 0))
      highest = std::max(highest, id);
  }
  return highest;
}

bool has_type(const device_node* node, const char* type) {
  return of_property_match_string(node, "device_type", type) == 0;
}

// 0 unless every part that the entry gives fits. `compatible` counts most, then type, then name.
int score(const of_device_id& entry, const device_node* node) {
  const int compatible = entry.compatible[0] ? of_device_is_compatible(node, entry.compatible) : 0;
  const bool fits = (!entry.compatible[0] || compatible) &&
                    (!entry.type[0] || has_type(node, entry.type)) &&
                    (!entry.name[0] || of_node_name_eq(node, entry.name));
  return fits ? compatible + (entry.type[0] ? 2 : 0) + (entry.name[0] ? 1 : 0) : 0;
}

}  // namespace

void init_device_tree() { of_root = unflatten(board().root(), nullptr); }

const soc::Node& board_node(const device_node* node) {
  return static_cast<const TreeNode*>(node)->source;
}

device_node* kernel_node(const soc::Node& node) { return &nodes.at(node.offset()); }

device_node* of_node_get(device_node* node) {
  if (!node) return nullptr;
  ++node->references;
  notify(event::Referenced{node, 1, "a device-tree node"});
  return node;
}

void of_node_put(device_node* node) {
  if (!node || WARN(!node->references, "of_node_put() of %pOF, which nobody holds", node)) return;
  --node->references;
  notify(event::Referenced{node, -1});
}

device_node* of_find_node_by_path(const char* path) { return get_found(board().find_node(path)); }

device_node* of_find_node_by_phandle(phandle handle) {
  return get_found(board().node_with_phandle(handle));
}

device_node* of_find_all_nodes(device_node* from) {
  const auto next = nodes.upper_bound(from ? board_node(from).offset() : -1);
  of_node_put(from);
  return next == nodes.end() ? nullptr : of_node_get(&next->second);
}

device_node* of_find_compatible_node(device_node* from, const char* type, const char* compatible) {
  do {
    from = of_find_all_nodes(from);
  } while (from && !(of_device_is_compatible(from, compatible) && (!type || has_type(from, type))));
  return from;
}

device_node* of_find_node_by_name(device_node* from, const char* name) {
  do {
    from = of_find_all_nodes(from);
  } while (from && !of_node_name_eq(from, name));
  return from;
}

device_node* of_find_matching_node_and_match(device_node* from, const of_device_id* table,
                                             const of_device_id** match) {
  do {
    from = of_find_all_nodes(from);
  } while (from && !of_match_node(table, from));
  if (match) *match = of_match_node(table, from);
  return from;
}

device_node* of_get_parent(const device_node* node) {
  return node ? of_node_get(node->parent) : nullptr;
}

device_node* of_get_next_child(const device_node* node, device_node* prev) {
  if (!node) return nullptr;
  of_node_put(prev);
  return of_node_get(prev ? prev->sibling : node->child);
}

device_node* of_get_next_available_child(const device_node* node, device_node* prev) {
  do {
    prev = of_get_next_child(node, prev);
  } while (prev && !of_device_is_available(prev));
  return prev;
}

device_node* of_get_child_by_name(const device_node* node, const char* name) {
  device_node* child = nullptr;
  for_each_child_of_node(node, child) {
    if (of_node_name_eq(child, name)) break;
  }
  return child;
}

device_node* of_get_available_child_by_name(const device_node* node, const char* name) {
  device_node* child = nullptr;
  for_each_available_child_of_node(node, child) {
    if (of_node_name_eq(child, name)) break;
  }
  return child;
}

device_node* of_get_compatible_child(const device_node* node, const char* compatible) {
  device_node* child = nullptr;
  for_each_child_of_node(node, child) {
    if (of_device_is_compatible(child, compatible)) break;
  }
  return child;
}

int of_get_available_child_count(const device_node* node) {
  int count = 0;
  device_node* child = nullptr;
  for_each_available_child_of_node(node, child)++ count;
  return count;
}

int of_get_child_count(const device_node* node) {
  return node ? static_cast<int>(board_node(node).children().size()) : 0;
}

int of_device_is_compatible(const device_node* node, const char* compatible) {
  const char* each = nullptr;
  for (int index = 0; !of_property_read_string_index(node, "compatible", index, &each); ++index) {
    if (strcasecmp(each, compatible) == 0) return INT_MAX / 2 - 4 * index;
  }
  return 0;
}

bool of_machine_is_compatible(const char* compatible) {
  return of_device_is_compatible(of_root, compatible);
}

bool of_device_is_available(const device_node* node) {
  return node && static_cast<const TreeNode*>(node)->available;
}

bool of_node_name_eq(const device_node* node, const char* name) {
  return node && std::strcmp(node->name, name) == 0;
}

int of_alias_get_id(const device_node* node, const char* stem) {
  return node ? highest_alias(stem, path_of(*node).c_str()) : -ENODEV;
}

int of_alias_get_highest_id(const char* stem) { return highest_alias(stem, nullptr); }

int of_alias_from_compatible(const device_node* node, char* name, int size) {
  const char* compatible = nullptr;
  if (of_property_read_string(node, "compatible", &compatible)) return -ENODEV;
  const char* comma = std::strchr(compatible, ',');
  sized_strscpy(name, comma ? comma + 1 : compatible, size);
  return 0;
}

const of_device_id* of_match_node(const of_device_id* table, const device_node* node) {
  const of_device_id* best = nullptr;
  int best_score = 0;
  for (; node && table && (table->name[0] || table->type[0] || table->compatible[0]); ++table) {
    if (const int points = score(*table, node); points > best_score) {
      best = table;
      best_score = points;
    }
  }
  return best;
}

}  // namespace drydock
