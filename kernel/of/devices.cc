// From nodes to addresses, interrupts and platform devices.
#include <fmt/core.h>

#include <algorithm>

#include "kernel/irq/irq.h"
#include "kernel/model/managed.h"
#include "kernel/of/of.h"
#include "linux/of_platform.h"
#include "soc/error.h"

namespace drydock {
namespace {

// Drivers expect an errno from a malformed node, and no exception may reach them.
template <class List>
List parse(const device_node* node, List (soc::Node::*parser)() const) {
  try {
    return node ? (board_node(node).*parser)() : List();
  } catch (const InputError& error) {
    pr_err("%s\n", error.what());
    return {};
  }
}

// "20b4000.ethernet", or for a node with no address, its name after those of its parents.
std::string device_name(device_node* node) {
  resource first{};
  if (!of_address_to_resource(node, 0, &first))
    return fmt::format("{:x}.{}", first.start, node->name);
  return node->parent->parent ? device_name(node->parent) + ":" + node->full_name : node->full_name;
}

platform_device* create_device(device_node* node, device* parent) {
  platform_device* pdev = platform_device_alloc(device_name(node).c_str(), PLATFORM_DEVID_NONE);
  if (!pdev) return nullptr;
  std::vector<resource> resources;
  for (resource res{}; !of_address_to_resource(node, static_cast<int>(resources.size()), &res);)
    resources.push_back(res);
  device_set_node(&pdev->dev, of_fwnode_handle(of_node_get(node)));
  pdev->dev.parent = parent;
  node->populated = true;
  if (!platform_device_add_resources(pdev, resources.data(), resources.size()) &&
      !platform_device_add(pdev))
    return pdev;
  node->populated = false;
  platform_device_put(pdev);
  return nullptr;
}

}  // namespace

int of_address_to_resource(device_node* node, int index, resource* res) {
  const std::vector<soc::AddressRange> ranges = parse(node, &soc::Node::address_ranges);
  if (static_cast<size_t>(index) >= ranges.size()) return -EINVAL;
  const char* name = node->full_name;
  of_property_read_string_index(node, "reg-names", index, &name);
  *res = DEFINE_RES_NAMED(raw(ranges[index].start), ranges[index].size, name, IORESOURCE_MEM);
  return 0;
}

void* of_iomap(device_node* node, int index) {
  resource res{};
  return of_address_to_resource(node, index, &res) ? nullptr
                                                   : ioremap(res.start, resource_size(&res));
}

int of_irq_get(device_node* node, int index) {
  const std::vector<soc::Node::Reference> lines = parse(node, &soc::Node::interrupts);
  if (static_cast<size_t>(index) >= lines.size() ||
      lines[index].arguments.size() > MAX_PHANDLE_ARGS)
    return -EINVAL;
  of_phandle_args specifier{kernel_node(lines[index].provider),
                            static_cast<int>(lines[index].arguments.size())};
  std::ranges::copy(lines[index].arguments, specifier.args);
  return map_interrupt(specifier);
}

int of_irq_count(device_node* node) {
  return static_cast<int>(parse(node, &soc::Node::interrupts).size());
}

int of_irq_get_byname(device_node* node, const char* name) {
  const int index = of_property_match_string(node, "interrupt-names", name);
  return index < 0 ? index : of_irq_get(node, index);
}

unsigned irq_of_parse_and_map(device_node* node, int index) {
  return std::max(of_irq_get(node, index), 0);
}

int of_platform_default_populate(device_node* root, const of_dev_auxdata* lookup, device* parent) {
  device_node* child = nullptr;
  for_each_available_child_of_node(root ? root : of_root, child) {
    if (child->populated || !of_property_present(child, "compatible")) continue;
    platform_device* pdev = create_device(child, parent);
    if (pdev && (of_device_is_compatible(child, "simple-bus") ||
                 of_device_is_compatible(child, "simple-mfd"))) {
      of_platform_default_populate(child, lookup, &pdev->dev);
    }
  }
  return 0;
}

void of_platform_depopulate(device* parent) {
  device_for_each_child(parent, nullptr, [](device* child, void*) {
    if (child->bus != &platform_bus_type || !child->of_node || !child->of_node->populated) return 0;
    of_platform_depopulate(child);
    child->of_node->populated = false;
    platform_device_unregister(to_platform_device(child));
    return 0;
  });
}

int devm_of_platform_populate(device* dev) {
  of_platform_default_populate(dev->of_node, nullptr, dev);
  return PTR_ERR_OR_ZERO(manage_pointer<of_platform_depopulate>(dev, dev));
}

platform_device* of_find_device_by_node(device_node* node) {
  device* dev = bus_find_device_by_of_node(&platform_bus_type, node);
  return dev ? to_platform_device(dev) : nullptr;
}

}  // namespace drydock
