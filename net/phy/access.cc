// Reading and writing the registers of devices on an MDIO bus.
#include "net/phy/phylib.h"

namespace drydock {
namespace {

template <class Operation, class... Arguments>
int transfer(mii_bus* bus, Operation operation, int address, Arguments... arguments) {
  if (static_cast<unsigned>(address) >= PHY_MAX_ADDR) return address < 0 ? address : -ENXIO;
  return operation ? operation(bus, address, arguments...) : -EOPNOTSUPP;
}

template <class Write>
int modify(int before, u16 mask, u16 set, Write write) {
  if (before < 0) return before;
  const u16 after = (before & ~mask) | set;
  if (after == before) return 0;
  const int error = write(after);
  return error < 0 ? error : 1;
}

// Points the data register at a clause 45 register (IEEE 802.3 annex 22D).
int select_mmd_register(phy_device* phy, int mmd, u32 reg) {
  int error = __phy_write(phy, MII_MMD_CTRL, mmd);
  if (!error) error = __phy_write(phy, MII_MMD_DATA, reg);
  return error ? error : __phy_write(phy, MII_MMD_CTRL, mmd | MII_MMD_CTRL_NOINCR);
}

bool has_pages(const phy_device* phy) {
  return !WARN(!phy->drv || !phy->drv->read_page || !phy->drv->write_page,
               "uses pages of a PHY whose driver lacks read_page() or write_page()");
}

template <class Access>
int on_page(phy_device* phy, int page, Access access) {
  const int old_page = phy_select_page(phy, page);
  return phy_restore_page(phy, old_page, old_page < 0 ? 0 : access());
}

}  // namespace

int __mdiobus_read(mii_bus* bus, int address, u32 reg) {
  return transfer(bus, bus->read, address, reg);
}

int __mdiobus_write(mii_bus* bus, int address, u32 reg, u16 value) {
  return transfer(bus, bus->write, address, reg, value);
}

int __mdiobus_c45_read(mii_bus* bus, int address, int mmd, u32 reg) {
  return transfer(bus, bus->read_c45, address, mmd, reg);
}

int __mdiobus_c45_write(mii_bus* bus, int address, int mmd, u32 reg, u16 value) {
  return transfer(bus, bus->write_c45, address, mmd, reg, value);
}

int __mdiobus_modify_changed(mii_bus* bus, int address, u32 reg, u16 mask, u16 set) {
  return modify(__mdiobus_read(bus, address, reg), mask, set,
                [=](u16 value) { return __mdiobus_write(bus, address, reg, value); });
}

int mdiobus_read(mii_bus* bus, int address, u32 reg) {
  const MutexLock lock(bus->mdio_lock);
  return __mdiobus_read(bus, address, reg);
}

int mdiobus_write(mii_bus* bus, int address, u32 reg, u16 value) {
  const MutexLock lock(bus->mdio_lock);
  return __mdiobus_write(bus, address, reg, value);
}

int mdiobus_modify_changed(mii_bus* bus, int address, u32 reg, u16 mask, u16 set) {
  const MutexLock lock(bus->mdio_lock);
  return __mdiobus_modify_changed(bus, address, reg, mask, set);
}

int mdiobus_c45_read(mii_bus* bus, int address, int mmd, u32 reg) {
  const MutexLock lock(bus->mdio_lock);
  return __mdiobus_c45_read(bus, address, mmd, reg);
}

int mdiobus_c45_write(mii_bus* bus, int address, int mmd, u32 reg, u16 value) {
  const MutexLock lock(bus->mdio_lock);
  return __mdiobus_c45_write(bus, address, mmd, reg, value);
}

int mdiobus_c45_modify_changed(mii_bus* bus, int address, int mmd, u32 reg, u16 mask, u16 set) {
  const MutexLock lock(bus->mdio_lock);
  return modify(__mdiobus_c45_read(bus, address, mmd, reg), mask, set,
                [=](u16 value) { return __mdiobus_c45_write(bus, address, mmd, reg, value); });
}

int __phy_read_mmd(phy_device* phydev, int mmd, u32 reg) {
  if (reg > U16_MAX || mmd > MDIO_MMD_NUM) return -EINVAL;
  if (phydev->drv && phydev->drv->read_mmd) return phydev->drv->read_mmd(phydev, mmd, reg);
  if (phydev->is_c45) return __mdiobus_c45_read(phydev->mdio.bus, phydev->mdio.addr, mmd, reg);
  const int error = select_mmd_register(phydev, mmd, reg);
  return error ? error : __phy_read(phydev, MII_MMD_DATA);
}

int __phy_write_mmd(phy_device* phydev, int mmd, u32 reg, u16 value) {
  if (reg > U16_MAX || mmd > MDIO_MMD_NUM) return -EINVAL;
  if (phydev->drv && phydev->drv->write_mmd) return phydev->drv->write_mmd(phydev, mmd, reg, value);
  if (phydev->is_c45)
    return __mdiobus_c45_write(phydev->mdio.bus, phydev->mdio.addr, mmd, reg, value);
  const int error = select_mmd_register(phydev, mmd, reg);
  return error ? error : __phy_write(phydev, MII_MMD_DATA, value);
}

int __phy_modify_mmd_changed(phy_device* phydev, int mmd, u32 reg, u16 mask, u16 set) {
  return modify(__phy_read_mmd(phydev, mmd, reg), mask, set,
                [=](u16 value) { return __phy_write_mmd(phydev, mmd, reg, value); });
}

int phy_read_mmd(phy_device* phydev, int mmd, u32 reg) {
  const MutexLock lock(phydev->mdio.bus->mdio_lock);
  return __phy_read_mmd(phydev, mmd, reg);
}

int phy_write_mmd(phy_device* phydev, int mmd, u32 reg, u16 value) {
  const MutexLock lock(phydev->mdio.bus->mdio_lock);
  return __phy_write_mmd(phydev, mmd, reg, value);
}

int phy_modify_mmd_changed(phy_device* phydev, int mmd, u32 reg, u16 mask, u16 set) {
  const MutexLock lock(phydev->mdio.bus->mdio_lock);
  return __phy_modify_mmd_changed(phydev, mmd, reg, mask, set);
}

int phy_save_page(phy_device* phydev) {
  phy_lock_mdio_bus(phydev);
  return has_pages(phydev) ? phydev->drv->read_page(phydev) : -EOPNOTSUPP;
}

int phy_select_page(phy_device* phydev, int page) {
  const int old_page = phy_save_page(phydev);
  const int error = old_page < 0 || old_page == page ? 0 : phydev->drv->write_page(phydev, page);
  return error < 0 ? error : old_page;
}

int phy_restore_page(phy_device* phydev, int old_page, int result) {
  const int error = old_page < 0 ? old_page : phydev->drv->write_page(phydev, old_page);
  phy_unlock_mdio_bus(phydev);
  return old_page < 0 || (error < 0 && result >= 0) ? error : result;
}

int phy_read_paged(phy_device* phydev, int page, u32 reg) {
  return on_page(phydev, page, [=] { return __phy_read(phydev, reg); });
}

int phy_write_paged(phy_device* phydev, int page, u32 reg, u16 value) {
  return on_page(phydev, page, [=] { return __phy_write(phydev, reg, value); });
}

int phy_modify_paged_changed(phy_device* phydev, int page, u32 reg, u16 mask, u16 set) {
  return on_page(phydev, page, [=] { return __phy_modify_changed(phydev, reg, mask, set); });
}

}  // namespace drydock
