// A made-up PHY for a link that has none. Its registers say that one mode has been negotiated.
#include <array>

#include "net/phy/phylib.h"

namespace drydock {
namespace {

using Registers = std::array<u16, 16>;

mii_bus* fixed_bus;
std::array<Registers, PHY_MAX_ADDR> phys;

Registers registers_for(u32 speed, bool full, bool pause) {
  Registers made{};
  const int duplex_shift = full ? 1 : 0;
  made[MII_BMCR] = BMCR_ANENABLE;
  made[MII_BMSR] = BMSR_ANEGCAPABLE | BMSR_ANEGCOMPLETE | BMSR_LSTATUS;
  made[MII_LPA] = pause ? LPA_PAUSE_CAP : 0;
  if (speed == SPEED_1000) {
    made[MII_BMSR] |= BMSR_ESTATEN;
    made[MII_ESTATUS] = ESTATUS_1000_THALF << duplex_shift;
    made[MII_STAT1000] = LPA_1000HALF << duplex_shift;
  } else {
    made[MII_BMSR] |= (speed == SPEED_100 ? BMSR_100HALF : BMSR_10HALF) << duplex_shift;
    made[MII_LPA] |= (speed == SPEED_100 ? LPA_100HALF : LPA_10HALF) << duplex_shift;
  }
  return made;
}

int make_bus() {
  mii_bus* bus = mdiobus_alloc();
  if (!bus) return -ENOMEM;
  bus->name = "Fixed MDIO Bus";
  strscpy(bus->id, "fixed-0");
  bus->phy_mask = U32_MAX;
  bus->read = [](mii_bus*, int address, int reg) -> int {
    return static_cast<size_t>(reg) < Registers().size() ? phys[address][reg] : 0xffff;
  };
  bus->write = [](mii_bus*, int, int, u16) { return 0; };
  const int error = mdiobus_register(bus);
  error ? mdiobus_free(bus) : void(fixed_bus = bus);
  return error;
}

}  // namespace

bool of_phy_is_fixed_link(device_node* mac_node) {
  device_node* link = of_get_child_by_name(mac_node, "fixed-link");
  of_node_put(link);
  return link;
}

int of_phy_register_fixed_link(device_node* mac_node) {
  device_node* link = of_get_child_by_name(mac_node, "fixed-link");
  of_node_put(link);
  if (!link) return -ENODEV;
  u32 speed = 0;
  of_property_read_u32(link, "speed", &speed);
  if (speed != SPEED_10 && speed != SPEED_100 && speed != SPEED_1000) return -EINVAL;
  if (const int error = fixed_bus ? 0 : make_bus()) return error;
  int address = 0;
  while (mdiobus_get_phy(fixed_bus, address)) ++address;
  if (address == PHY_MAX_ADDR) return -ENOSPC;
  phys[address] = registers_for(speed, of_property_read_bool(link, "full-duplex"),
                                of_property_read_bool(link, "pause"));
  return add_phy(*fixed_bus, address, 0, mac_node);
}

void of_phy_deregister_fixed_link(device_node* mac_node) {
  phy_device* phy = of_phy_find_device(mac_node);
  if (!phy) return;
  remove_phy(*phy);
  put_device(&phy->mdio.dev);
}

}  // namespace drydock
