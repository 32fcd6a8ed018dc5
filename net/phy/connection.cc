// Joining a PHY to a MAC, and its power while it is joined.
#include <algorithm>
#include <vector>

#include "kernel/lib/format.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

// The MAC's own module must not be held by its own PHY, or it could never be unloaded.
module* bus_owner_to_hold(const phy_device& phy, const net_device& dev) {
  const device* mac = dev.dev.parent;
  module* owner = phy.mdio.bus->owner;
  return mac && mac->driver && mac->driver->owner == owner ? nullptr : owner;
}

irqreturn_t handle_interrupt(int /*irq*/, void* data) {
  auto& phy = *static_cast<phy_device*>(data);
  const MutexLock lock(phy.lock);
  return phy.drv->handle_interrupt(&phy);
}

struct Fixup {
  u32 id, mask;
  int (*run)(phy_device*);
};
std::vector<Fixup> fixups;

int suspend_for_system(device* dev) {
  phy_device& phy = *to_phy_device(dev);
  if (phy.mac_managed_pm || !phy.drv) return 0;
  cancel_delayed_work_sync(&phy.state_queue);
  phy.suspended_by_mdio_bus =
      !phy.suspended && !(phy.attached_dev && device_may_wakeup(&phy.attached_dev->dev));
  return phy.suspended_by_mdio_bus ? phy_suspend(&phy) : 0;
}

int resume_for_system(device* dev) {
  phy_device& phy = *to_phy_device(dev);
  if (phy.mac_managed_pm || !phy.drv) return 0;
  if (phy.suspended_by_mdio_bus) {
    if (const int error = phy_init_hw(&phy)) return error;
    if (const int error = phy_resume(&phy)) return error;
  }
  if (!phy_is_started(&phy)) return 0;
  phy.state = PHY_UP;
  phy_trigger_machine(&phy);
  return 0;
}

}  // namespace

const dev_pm_ops kPhySleepOps{.suspend = suspend_for_system, .resume = resume_for_system};

int set_phy_interrupts(phy_device& phy, bool enabled) {
  phy.interrupts = enabled;
  return phy.drv && phy.drv->config_intr ? phy.drv->config_intr(&phy) : 0;
}

void request_phy_interrupt(phy_device& phy) {
  if (!phy_interrupt_is_valid(&phy)) return;
  if (request_threaded_irq(phy.irq, nullptr, handle_interrupt, IRQF_ONESHOT | IRQF_SHARED,
                           phydev_name(&phy), &phy)) {
    phydev_warn(&phy, "cannot have interrupt %d, so the link will be polled\n", phy.irq);
    phy.irq = PHY_POLL;
  } else {
    set_phy_interrupts(phy, true);
  }
}

int phy_register_fixup_for_uid(u32 id, u32 mask, int (*run)(phy_device*)) {
  fixups.push_back({id, mask, run});
  return 0;
}

int phy_unregister_fixup_for_uid(u32 id, u32 mask) {
  const auto found = std::ranges::find_if(
      fixups, [=](const Fixup& each) { return phy_id_compare(each.id, id, mask); });
  if (found == fixups.end()) return -ENODEV;
  fixups.erase(found);
  return 0;
}

int phy_init_hw(phy_device* phydev) {
  const phy_driver* driver = phydev->drv;
  if (!driver) return 0;
  if (driver->soft_reset) {
    if (const int error = driver->soft_reset(phydev); error < 0) return error;
    phydev->suspended = false;
  }
  for (const Fixup& each : std::vector(fixups)) {
    const int error = phy_id_compare(phydev->phy_id, each.id, each.mask) ? each.run(phydev) : 0;
    if (error < 0) return error;
  }
  phy_interface_zero(phydev->possible_interfaces);
  if (const int error = driver->config_init ? driver->config_init(phydev) : 0; error < 0)
    return error;
  return std::min(set_phy_interrupts(*phydev, phydev->interrupts), 0);
}

int phy_suspend(phy_device* phydev) {
  if (phydev->suspended || !phydev->drv || !phydev->drv->suspend) return 0;
  // A PHY that has to pass on a wake-up packet stays powered.
  ethtool_wolinfo wol{};
  phy_ethtool_get_wol(phydev, &wol);
  phydev->wol_enabled =
      wol.wolopts || (phydev->attached_dev && device_may_wakeup(&phydev->attached_dev->dev));
  if (phydev->wol_enabled && !(phydev->drv->flags & PHY_ALWAYS_CALL_SUSPEND)) return -EBUSY;
  const int error = phydev->drv->suspend(phydev);
  phydev->suspended = !error;
  return error;
}

int resume_locked(phy_device& phy) {
  const int error = phy.drv && phy.drv->resume ? phy.drv->resume(&phy) : 0;
  if (!error) phy.suspended = false;
  return error;
}

int phy_resume(phy_device* phydev) {
  const MutexLock lock(phydev->lock);
  return resume_locked(*phydev);
}

int phy_reset_after_clk_enable(phy_device* phydev) {
  if (!phydev || !phydev->drv) return -ENODEV;
  return phydev->drv->flags & PHY_RST_AFTER_CLK_EN && phydev->attached_dev ? phy_init_hw(phydev)
                                                                           : 0;
}

int phy_loopback(phy_device* phydev, bool enable) {
  if (!phydev->drv) return -EIO;
  const MutexLock lock(phydev->lock);
  if (enable == phydev->loopback_enabled) return enable ? -EBUSY : -EINVAL;
  const int error =
      (phydev->drv->set_loopback ? phydev->drv->set_loopback : genphy_loopback)(phydev, enable);
  if (!error) phydev->loopback_enabled = enable;
  return error;
}

int phy_attach_direct(net_device* dev, phy_device* phydev, u32 flags, phy_interface_t interface) {
  if (!dev) return -EINVAL;
  if (phydev->attached_dev) return -EBUSY;
  if (const int error = phydev->drv ? 0 : bind_generic_driver(*phydev)) return error;
  get_device(&phydev->mdio.dev);
  __module_get(phydev->mdio.dev.driver->owner);
  __module_get(bus_owner_to_hold(*phydev, *dev));
  dev->phydev = phydev;
  phydev->attached_dev = dev;
  phydev->dev_flags |= flags;
  if (phydev->dev_flags & PHY_F_NO_IRQ) phydev->irq = PHY_POLL;
  phydev->interface = interface;
  phydev->state = PHY_READY;
  phydev->interrupts = PHY_INTERRUPT_DISABLED;
  netif_carrier_off(dev);
  if (const int error = phy_init_hw(phydev)) {
    phy_detach(phydev);
    return error;
  }
  phy_resume(phydev);
  return 0;
}

void phy_detach(phy_device* phydev) {
  phy_suspend(phydev);
  net_device* dev = std::exchange(phydev->attached_dev, nullptr);
  dev->phydev = nullptr;
  phydev->adjust_link = nullptr;
  phydev->phylink = nullptr;
  if (phydev->mdio.dev.driver) module_put(phydev->mdio.dev.driver->owner);
  module_put(bus_owner_to_hold(*phydev, *dev));
  if (has_generic_driver(*phydev)) device_release_driver(&phydev->mdio.dev);
  put_device(&phydev->mdio.dev);
}

int phy_connect_direct(net_device* dev, phy_device* phydev, void (*handler)(net_device*),
                       phy_interface_t interface) {
  if (const int error = phy_attach_direct(dev, phydev, 0, interface)) return error;
  phydev->adjust_link = handler;
  request_phy_interrupt(*phydev);
  return 0;
}

phy_device* phy_connect(net_device* dev, const char* name, void (*handler)(net_device*),
                        phy_interface_t interface) {
  device* found = bus_find_device_by_name(&mdio_bus_type, nullptr, name);
  const int error =
      found ? phy_connect_direct(dev, to_phy_device(found), handler, interface) : -ENODEV;
  put_device(found);
  if (error) return error_pointer(error);
  return to_phy_device(found);
}

void phy_disconnect(phy_device* phydev) {
  if (WARN(!phydev->attached_dev, "disconnects a PHY that is not connected")) return;
  if (phy_is_started(phydev)) phy_stop(phydev);
  if (phy_interrupt_is_valid(phydev)) {
    set_phy_interrupts(*phydev, false);
    free_irq(phydev->irq, phydev);
  }
  cancel_delayed_work_sync(&phydev->state_queue);
  phy_detach(phydev);
}

phy_device* phy_find_first(mii_bus* bus) {
  for (int address = 0; address < PHY_MAX_ADDR; ++address) {
    if (phy_device* phy = mdiobus_get_phy(bus, address)) return phy;
  }
  return nullptr;
}

void phy_attached_print(phy_device* phydev, const char* fmt, ...) {
  const std::string irq = phydev->irq == PHY_POLL            ? "POLL"
                          : phydev->irq == PHY_MAC_INTERRUPT ? "MAC"
                                                             : std::to_string(phydev->irq);
  phydev_info(phydev, "attached PHY driver (mii_bus:phy_addr=%s, irq=%s)\n", phydev_name(phydev),
              irq.c_str());
  if (fmt) phydev_info(phydev, "%s", FORMAT_ARGUMENTS(fmt).c_str());
}

}  // namespace drydock
