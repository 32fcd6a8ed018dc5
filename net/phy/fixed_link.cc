// A made-up PHY for a link that has none. Its registers say that one mode has been negotiated.
#include <array>

#include "linux/phy_fixed.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

struct FixedLink {
  fixed_phy_status status;
  int (*update)(net_device*, fixed_phy_status*);
};

mii_bus* fixed_bus;
std::array<FixedLink, PHY_MAX_ADDR> links;

int read_register(mii_bus* bus, int address, int reg) {
  FixedLink& link = links[address];
  const phy_device* phy = mdiobus_get_phy(bus, address);
  if (link.update && phy) link.update(phy->attached_dev, &link.status);
  return made_up_register(link.status, reg);
}

int make_bus() {
  mii_bus* bus = mdiobus_alloc();
  if (!bus) return -ENOMEM;
  bus->name = "Fixed MDIO Bus";
  strscpy(bus->id, "fixed-0");
  bus->phy_mask = U32_MAX;
  bus->read = read_register;
  bus->write = [](mii_bus*, int, int, u16) { return 0; };
  const int error = mdiobus_register(bus);
  error ? mdiobus_free(bus) : void(fixed_bus = bus);
  return error;
}

FixedLink* link_of(const phy_device* phy) {
  return phy && phy->is_pseudo_fixed_link ? &links[phy->mdio.addr] : nullptr;
}

}  // namespace

u16 made_up_register(const fixed_phy_status& status, int reg) {
  const int shift = status.duplex == DUPLEX_FULL;
  const bool is_gigabit = status.speed == SPEED_1000;
  const bool is_fast = status.speed == SPEED_100;
  switch (reg) {
    case MII_BMCR: return BMCR_ANENABLE;
    case MII_BMSR:
      return BMSR_ANEGCAPABLE | (status.link ? BMSR_ANEGCOMPLETE | BMSR_LSTATUS : 0) |
             (is_gigabit ? BMSR_ESTATEN : (is_fast ? BMSR_100HALF : BMSR_10HALF) << shift);
    case MII_LPA:
      return (status.pause ? LPA_PAUSE_CAP : 0) | (status.asym_pause ? LPA_PAUSE_ASYM : 0) |
             (is_gigabit ? 0 : (is_fast ? LPA_100HALF : LPA_10HALF) << shift);
    case MII_STAT1000: return is_gigabit ? LPA_1000HALF << shift : 0;
    case MII_ESTATUS: return is_gigabit ? ESTATUS_1000_THALF << shift : 0;
    default: return reg < MII_ESTATUS ? 0 : 0xffff;
  }
}

phy_device* fixed_phy_register(unsigned irq, fixed_phy_status* status, device_node* node) {
  if (status->speed != SPEED_10 && status->speed != SPEED_100 && status->speed != SPEED_1000)
    return error_pointer(-EINVAL);
  if (const int error = fixed_bus ? 0 : make_bus()) return error_pointer(error);
  int address = 0;
  while (mdiobus_is_registered_device(fixed_bus, address)) ++address;
  if (address == PHY_MAX_ADDR) return error_pointer(-ENOSPC);
  links[address] = {*status};
  fixed_bus->irq[address] = static_cast<int>(irq);
  phy_device* phy = get_phy_device(fixed_bus, address, false);
  if (IS_ERR(phy)) return phy;
  phy->is_pseudo_fixed_link = true;
  // The node is the MAC's, and so is any interrupt that it has.
  phy->mdio.dev.of_node = of_node_get(node);
  if (const int error = add_phy(phy, nullptr)) return error_pointer(error);
  return phy;
}

void fixed_phy_unregister(phy_device* phydev) {
  phy_device_remove(phydev);
  phy_device_free(phydev);
}

int fixed_phy_set_link_update(phy_device* phydev, int (*update)(net_device*, fixed_phy_status*)) {
  FixedLink* link = link_of(phydev);
  if (link) link->update = update;
  return link ? 0 : -EINVAL;
}

int fixed_phy_change_carrier(net_device* dev, bool carrier) {
  FixedLink* link = link_of(dev->phydev);
  if (link) link->status.link = carrier;
  return link ? 0 : -EINVAL;
}

bool of_phy_is_fixed_link(device_node* mac_node) {
  fixed_phy_status status{};
  return read_fixed_link(mac_node, status) != -ENODEV;
}

int read_fixed_link(const device_node* mac_node, fixed_phy_status& status) {
  device_node* link = mac_node ? of_get_child_by_name(mac_node, "fixed-link") : nullptr;
  of_node_put(link);
  if (!link) return -ENODEV;
  u32 speed = 0;
  const int error = of_property_read_u32(link, "speed", &speed);
  status = {true, static_cast<int>(speed), of_property_read_bool(link, "full-duplex"),
            of_property_read_bool(link, "pause"), of_property_read_bool(link, "asym-pause")};
  return error;
}

int of_phy_register_fixed_link(device_node* mac_node) {
  fixed_phy_status status{};
  const int error = read_fixed_link(mac_node, status);
  return error ? error : PTR_ERR_OR_ZERO(fixed_phy_register(PHY_POLL, &status, mac_node));
}

void of_phy_deregister_fixed_link(device_node* mac_node) {
  phy_device* phy = of_phy_find_device(mac_node);
  if (!phy) return;
  fixed_phy_unregister(phy);
  put_device(&phy->mdio.dev);
}

}  // namespace drydock
