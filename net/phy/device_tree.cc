// MDIO buses and PHYs as the device tree describes them.
#include <strings.h>

#include <algorithm>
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

int add_other_device(mii_bus& bus, device_node* node, int address) {
  mdio_device* mdio = mdio_device_create(&bus, address);
  if (IS_ERR(mdio)) return PTR_ERR_OR_ZERO(mdio);
  mdio->dev.of_node = of_node_get(node);
  const int error = mdio_device_register(mdio);
  if (error) mdio_device_free(mdio);
  return error;
}

int add_described_device(mii_bus& bus, device_node* node) {
  const int address = of_mdio_parse_addr(&bus.dev, node);
  if (address < 0) return 0;
  if (!of_mdiobus_child_is_phy(node)) return add_other_device(bus, node, address);
  if (of_property_read_bool(node, "broken-turn-around")) bus.phy_ignore_ta_mask |= BIT(address);
  const bool is_c45 = of_device_is_compatible(node, "ethernet-phy-ieee802.3-c45");
  u32 id = 0;
  const int error = add_phy(!is_c45 && declared_id(node, id)
                                ? phy_device_create(&bus, address, id, false, nullptr)
                                : get_phy_device(&bus, address, is_c45),
                            node);
  if (error == -ENODEV) dev_err(&bus.dev, "MDIO device at address %d is missing.\n", address);
  return error == -ENODEV ? 0 : error;
}

}  // namespace

int of_mdio_parse_addr(device* dev, const device_node* node) {
  u32 address = 0;
  if (!of_property_read_u32(node, "reg", &address) && address < PHY_MAX_ADDR)
    return static_cast<int>(address);
  dev_err(dev, "%pOF has no valid PHY address\n", node);
  return -EINVAL;
}

bool of_mdiobus_child_is_phy(device_node* node) {
  u32 id = 0;
  return !of_property_present(node, "compatible") || declared_id(node, id) ||
         of_device_is_compatible(node, "ethernet-phy-ieee802.3-c22") ||
         of_device_is_compatible(node, "ethernet-phy-ieee802.3-c45");
}

int of_mdiobus_phy_device_register(mii_bus* bus, phy_device* phydev, device_node* node,
                                   u32 address) {
  const int irq = of_irq_get(node, 0);
  if (irq == -EPROBE_DEFER) return irq;
  if (irq > 0) phydev->irq = bus->irq[address] = irq;
  phydev->mdio.dev.of_node = of_node_get(node);
  return phy_device_register(phydev);
}

s32 phy_get_internal_delay(phy_device* phydev, device* dev, const int* delays, int count,
                           bool is_rx) {
  u32 wanted = 0;
  const int error = of_property_read_u32(
      dev->of_node, is_rx ? "rx-internal-delay-ps" : "tx-internal-delay-ps", &wanted);
  const auto picoseconds = static_cast<s32>(wanted);
  if (!count) return picoseconds;
  if (error) return error;
  if (picoseconds < delays[0] || picoseconds > delays[count - 1]) {
    phydev_err(phydev, "a delay of %d ps is out of its range\n", picoseconds);
    return -EINVAL;
  }
  const int* above = std::lower_bound(delays, delays + count, picoseconds);
  const bool is_nearer_below = above != delays && picoseconds - above[-1] < *above - picoseconds;
  return static_cast<s32>(above - delays) - is_nearer_below;
}

int __of_mdiobus_register(mii_bus* bus, device_node* node, module* owner) {
  if (!node) return __mdiobus_register(bus, owner);
  if (!of_device_is_available(node)) return -ENODEV;
  bus->phy_mask = U32_MAX;
  bus->dev.of_node = node;
  if (const int error = __mdiobus_register(bus, owner)) return error;
  for (device_node* child = node->child; child; child = child->sibling) {
    if (const int error = of_device_is_available(child) ? add_described_device(*bus, child) : 0) {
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

mdio_device* of_mdio_find_device(device_node* node) {
  device* dev = node ? bus_find_device_by_of_node(&mdio_bus_type, node) : nullptr;
  return dev ? to_mdio_device(dev) : nullptr;
}

phy_device* of_phy_find_device(device_node* phy_node) {
  mdio_device* found = of_mdio_find_device(phy_node);
  if (found && found->flags & MDIO_DEVICE_FLAG_PHY) return to_phy_device(&found->dev);
  if (found) mdio_device_put(found);
  return nullptr;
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
