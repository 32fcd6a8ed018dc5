// MDIO buses, and register access over them.
#include <algorithm>

#include "kernel/model/managed.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

const class_ kBusClass{.name = "mdio_bus",
                       .dev_release = [](device* dev) { kfree(container_of(dev, mii_bus, dev)); }};

int scan(mii_bus& bus) {
  for (int address = 0; address < PHY_MAX_ADDR; ++address) {
    u32 id = 0;
    int error = bus.phy_mask & BIT(address) ? -ENODEV : read_phy_id(bus, address, id);
    if (!error) error = add_phy(bus, address, id, nullptr);
    if (error && error != -ENODEV) return error;
  }
  return 0;
}

// Points the data register at a clause 45 register (IEEE 802.3 annex 22D).
int select_mmd_register(phy_device* phy, int mmd, u32 reg) {
  int error = __phy_write(phy, MII_MMD_CTRL, mmd);
  if (!error) error = __phy_write(phy, MII_MMD_DATA, reg);
  return error ? error : __phy_write(phy, MII_MMD_CTRL, mmd | MII_MMD_CTRL_NOINCR);
}

int read_mmd_locked(phy_device* phy, int mmd, u32 reg) {
  if (phy->drv && phy->drv->read_mmd) return phy->drv->read_mmd(phy, mmd, reg);
  const int error = select_mmd_register(phy, mmd, reg);
  return error ? error : __phy_read(phy, MII_MMD_DATA);
}

int write_mmd_locked(phy_device* phy, int mmd, u32 reg, u16 value) {
  if (phy->drv && phy->drv->write_mmd) return phy->drv->write_mmd(phy, mmd, reg, value);
  const int error = select_mmd_register(phy, mmd, reg);
  return error ? error : __phy_write(phy, MII_MMD_DATA, value);
}

template <class Write>
int modify(int before, u16 mask, u16 set, Write write) {
  if (before < 0) return before;
  const u16 after = (before & ~mask) | set;
  if (after == before) return 0;
  const int error = write(after);
  return error < 0 ? error : 1;
}

}  // namespace

void init_phylib() {
  class_register(&kBusClass);
  init_phy_drivers();
}

mii_bus* mdiobus_alloc_size(size_t priv_size) {
  auto* bus = static_cast<mii_bus*>(kzalloc(size_add(sizeof(mii_bus), priv_size), GFP_KERNEL));
  if (!bus) return nullptr;
  bus->state = mii_bus::MDIOBUS_ALLOCATED;
  bus->priv = priv_size ? bus + 1 : nullptr;
  std::ranges::fill(bus->irq, PHY_POLL);
  mutex_init(&bus->mdio_lock);
  return bus;
}

mii_bus* devm_mdiobus_alloc_size(device* dev, int priv_size) {
  mii_bus* bus = manage_pointer<mdiobus_free>(dev, mdiobus_alloc_size(priv_size));
  return IS_ERR(bus) ? nullptr : bus;
}

void mdiobus_free(mii_bus* bus) {
  if (WARN(bus->state == mii_bus::MDIOBUS_REGISTERED,
           "frees the MDIO bus %s, which is still registered", bus->id))
    return;
  bus->state == mii_bus::MDIOBUS_ALLOCATED ? kfree(bus) : put_device(&bus->dev);
}

int __mdiobus_register(mii_bus* bus, module* owner) {
  if (!bus || !bus->name || !bus->read != !bus->write || (!bus->read && !bus->read_c45))
    return -EINVAL;
  if (WARN(bus->state == mii_bus::MDIOBUS_REGISTERED, "registers the MDIO bus %s twice", bus->id))
    return -EINVAL;
  if (bus->state == mii_bus::MDIOBUS_ALLOCATED) device_initialize(&bus->dev);
  bus->state = mii_bus::MDIOBUS_UNREGISTERED;
  bus->owner = owner;
  bus->dev.parent = bus->parent;
  bus->dev.class_ = &kBusClass;
  if (dev_set_name(&bus->dev, "%s", bus->id) || device_add(&bus->dev)) return -EINVAL;
  bus->state = mii_bus::MDIOBUS_REGISTERED;
  int error = bus->reset ? bus->reset(bus) : 0;
  if (!error && bus->read) error = scan(*bus);
  if (error) mdiobus_unregister(bus);
  return error;
}

void mdiobus_unregister(mii_bus* bus) {
  if (WARN(bus->state != mii_bus::MDIOBUS_REGISTERED,
           "unregisters an MDIO bus that is not registered"))
    return;
  bus->state = mii_bus::MDIOBUS_UNREGISTERED;
  for (int address = 0; address < PHY_MAX_ADDR; ++address) {
    if (phy_device* phy = mdiobus_get_phy(bus, address)) remove_phy(*phy);
  }
  device_del(&bus->dev);
}

phy_device* mdiobus_get_phy(mii_bus* bus, int address) {
  mdio_device* found =
      static_cast<unsigned>(address) < PHY_MAX_ADDR ? bus->mdio_map[address] : nullptr;
  return found ? container_of(found, phy_device, mdio) : nullptr;
}

int __mdiobus_read(mii_bus* bus, int address, u32 reg) {
  if (static_cast<unsigned>(address) >= PHY_MAX_ADDR) return -ENXIO;
  return bus->read ? bus->read(bus, address, static_cast<int>(reg)) : -EOPNOTSUPP;
}

int __mdiobus_write(mii_bus* bus, int address, u32 reg, u16 value) {
  if (static_cast<unsigned>(address) >= PHY_MAX_ADDR) return -ENXIO;
  return bus->write ? bus->write(bus, address, static_cast<int>(reg), value) : -EOPNOTSUPP;
}

int mdiobus_read(mii_bus* bus, int address, u32 reg) {
  const MutexLock lock(bus->mdio_lock);
  return __mdiobus_read(bus, address, reg);
}

int mdiobus_write(mii_bus* bus, int address, u32 reg, u16 value) {
  const MutexLock lock(bus->mdio_lock);
  return __mdiobus_write(bus, address, reg, value);
}

int phy_read_mmd(phy_device* phydev, int mmd, u32 reg) {
  const MutexLock lock(phydev->mdio.bus->mdio_lock);
  return read_mmd_locked(phydev, mmd, reg);
}

int phy_write_mmd(phy_device* phydev, int mmd, u32 reg, u16 value) {
  const MutexLock lock(phydev->mdio.bus->mdio_lock);
  return write_mmd_locked(phydev, mmd, reg, value);
}

int __phy_modify_changed(phy_device* phydev, u32 reg, u16 mask, u16 set) {
  return modify(__phy_read(phydev, reg), mask, set,
                [=](u16 value) { return __phy_write(phydev, reg, value); });
}

int phy_modify_changed(phy_device* phydev, u32 reg, u16 mask, u16 set) {
  const MutexLock lock(phydev->mdio.bus->mdio_lock);
  return __phy_modify_changed(phydev, reg, mask, set);
}

int phy_modify(phy_device* phydev, u32 reg, u16 mask, u16 set) {
  return std::min(phy_modify_changed(phydev, reg, mask, set), 0);
}

int phy_modify_mmd_changed(phy_device* phydev, int mmd, u32 reg, u16 mask, u16 set) {
  const MutexLock lock(phydev->mdio.bus->mdio_lock);
  return modify(read_mmd_locked(phydev, mmd, reg), mask, set,
                [=](u16 value) { return write_mmd_locked(phydev, mmd, reg, value); });
}

int phy_modify_mmd(phy_device* phydev, int mmd, u32 reg, u16 mask, u16 set) {
  return std::min(phy_modify_mmd_changed(phydev, mmd, reg, mask, set), 0);
}

}  // namespace drydock
