// MDIO buses and PHYs as the device tree describes them.
#include <strings.h>

#include <cstdio>

#include "kernel/model/managed.h"
#include "linux/of_net.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

// A node may give the identifier, for a PHY that cannot answer until it has been set up.
bool declared_id(const device_node* node, u32& id) {
  const char* compatible = nullptr;
  for (int i = 0; !of_property_read_string_index(node, "compatible", i, &compatible); ++i) {
    unsigned high = 0;
    unsigned low = 0;
    if (std::sscanf(compatible, "ethernet-phy-id%4x.%4x", &high, &low) != 2) continue;
    id = high << 16 | low;
    return true;
  }
  return false;
}

int add_described_phy(mii_bus& bus, device_node* node) {
  u32 address = 0;
  if (of_property_read_u32(node, "reg", &address) || address >= PHY_MAX_ADDR) {
    dev_err(&bus.dev, "%pOF has no valid PHY address\n", node);
    return 0;
  }
  u32 id = 0;
  const int error = declared_id(node, id) ? 0 : read_phy_id(bus, static_cast<int>(address), id);
  if (error == -ENODEV) dev_err(&bus.dev, "MDIO device at address %u is missing.\n", address);
  if (error) return error == -ENODEV ? 0 : error;
  if (const int irq = of_irq_get(node, 0); irq > 0) bus.irq[address] = irq;
  return add_phy(bus, static_cast<int>(address), id, node);
}

}  // namespace

int __of_mdiobus_register(mii_bus* bus, device_node* node, module* owner) {
  if (!node) return __mdiobus_register(bus, owner);
  if (!of_device_is_available(node)) return -ENODEV;
  bus->phy_mask = U32_MAX;
  bus->dev.of_node = node;
  if (const int error = __mdiobus_register(bus, owner)) return error;
  for (device_node* child = node->child; child; child = child->sibling) {
    if (const int error = of_device_is_available(child) ? add_described_phy(*bus, child) : 0) {
      mdiobus_unregister(bus);
      return error;
    }
  }
  return 0;
}

int __devm_of_mdiobus_register(device* dev, mii_bus* bus, device_node* node, module* owner) {
  const int error = __of_mdiobus_register(bus, node, owner);
  return error ? error : PTR_ERR_OR_ZERO(manage_pointer<mdiobus_unregister>(dev, bus));
}

phy_device* of_phy_find_device(device_node* phy_node) {
  device* dev = bus_find_device_by_of_node(&mdio_bus_type, phy_node);
  return dev ? to_phy_device(dev) : nullptr;
}

phy_device* of_phy_connect(net_device* dev, device_node* phy_node, void (*handler)(net_device*),
                           u32 flags, phy_interface_t interface) {
  phy_device* phy = of_phy_find_device(phy_node);
  if (!phy) return nullptr;
  phy->dev_flags |= flags;
  const int error = phy_connect_direct(dev, phy, handler, interface);
  put_device(&phy->mdio.dev);
  return error ? nullptr : phy;
}

phy_device* of_phy_get_and_connect(net_device* dev, device_node* mac_node,
                                   void (*handler)(net_device*)) {
  phy_interface_t interface{};
  const bool fixed = of_phy_is_fixed_link(mac_node);
  if (of_get_phy_mode(mac_node, &interface) || (fixed && of_phy_register_fixed_link(mac_node)))
    return nullptr;
  device_node* phy_node =
      fixed ? of_node_get(mac_node) : of_parse_phandle(mac_node, "phy-handle", 0);
  phy_device* phy = of_phy_connect(dev, phy_node, handler, 0, interface);
  of_node_put(phy_node);
  return phy;
}

int of_get_phy_mode(device_node* node, phy_interface_t* interface) {
  *interface = PHY_INTERFACE_MODE_NA;
  const char* name = nullptr;
  if (of_property_read_string(node, "phy-mode", &name) &&
      of_property_read_string(node, "phy-connection-type", &name))
    return -EINVAL;
  for (int mode = 0; mode < PHY_INTERFACE_MODE_MAX; ++mode) {
    if (strcasecmp(name, phy_modes(static_cast<phy_interface_t>(mode))) != 0) continue;
    *interface = static_cast<phy_interface_t>(mode);
    return 0;
  }
  return -ENODEV;
}

}  // namespace drydock
