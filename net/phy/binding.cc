// Pairing the devices of MDIO buses with drivers: PHYs by their identifiers, and others by their
// nodes.
#include <algorithm>

#include "kernel/model/managed.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

// It matches nothing. A PHY is given to it when a MAC connects and no other has come.
phy_driver generic_driver{.name = "Generic PHY",
                          .match_phy_device = [](phy_device*) { return 0; },
                          .suspend = genphy_suspend,
                          .resume = genphy_resume};

bool is_phy(device* dev) { return to_mdio_device(dev)->flags & MDIO_DEVICE_FLAG_PHY; }

const mdio_driver& other_driver_of(const device* dev) {
  return *container_of(dev->driver, mdio_driver, mdiodrv.driver);
}

const phy_driver* phy_driver_of(const device_driver* driver) {
  return container_of(driver, phy_driver, mdiodrv.driver);
}

int match(device* dev, const device_driver* drv) {
  const bool is_for_phys =
      container_of(drv, mdio_driver_common, driver)->flags & MDIO_DEVICE_IS_PHY;
  if (is_for_phys != is_phy(dev)) return 0;
  if (!is_for_phys) return of_match_node(drv->of_match_table, dev->of_node) != nullptr;
  phy_device* phy = to_phy_device(dev);
  const phy_driver& driver = *phy_driver_of(drv);
  if (driver.match_phy_device) return driver.match_phy_device(phy);
  const auto is_its = [&](u32 id) {
    return id != U32_MAX && phy_id_compare(id, driver.phy_id, driver.phy_id_mask);
  };
  return phy->is_c45 ? std::ranges::any_of(phy->c45_ids.device_ids, is_its) : is_its(phy->phy_id);
}

int learn_abilities(phy_device& phy) {
  const phy_driver& driver = *phy.drv;
  if (driver.features) {
    linkmode_copy(phy.supported, driver.features);
  } else if (const int error = driver.get_features ? driver.get_features(&phy)
                               : phy.is_c45        ? genphy_c45_pma_read_abilities(&phy)
                                                   : genphy_read_abilities(&phy)) {
    return error;
  }
  phy.autoneg = linkmode_test_bit(ETHTOOL_LINK_MODE_Autoneg_BIT, phy.supported);
  phy.is_gigabit_capable = linkmode_test_bit(ETHTOOL_LINK_MODE_1000baseT_Full_BIT, phy.supported) ||
                           linkmode_test_bit(ETHTOOL_LINK_MODE_1000baseT_Half_BIT, phy.supported);
  u32 fastest = U32_MAX;
  of_property_read_u32(phy.mdio.dev.of_node, "max-speed", &fastest);
  phy_set_max_speed(&phy, fastest);
  // Pause frames are the MAC's business, so any PHY can offer them once the MAC asks.
  if (!to_register(phy.supported, kPauseLayout))
    from_register(phy.supported, kPauseLayout, U16_MAX);
  return 0;
}

int probe(device* dev) {
  if (!is_phy(dev))
    return other_driver_of(dev).probe ? other_driver_of(dev).probe(to_mdio_device(dev)) : 0;
  phy_device& phy = *to_phy_device(dev);
  phy.drv = phy_driver_of(dev->driver);
  phy.is_internal |= (phy.drv->flags & PHY_IS_INTERNAL) != 0;
  if (!phy.drv->config_intr || !phy.drv->handle_interrupt)
    phy.irq = phy_interrupt_is_valid(&phy) ? PHY_POLL : phy.irq;
  int error = phy.drv->probe ? phy.drv->probe(&phy) : 0;
  if (!error) error = set_phy_interrupts(phy, false);
  if (!error) error = learn_abilities(phy);
  if (error) {
    phy.drv = nullptr;
    return error;
  }
  phy.state = PHY_READY;
  return 0;
}

void remove(device* dev) {
  if (!is_phy(dev))
    return other_driver_of(dev).remove ? other_driver_of(dev).remove(to_mdio_device(dev)) : void();
  phy_device& phy = *to_phy_device(dev);
  cancel_delayed_work_sync(&phy.state_queue);
  phy.state = PHY_DOWN;
  if (phy.drv->remove) phy.drv->remove(&phy);
  phy.drv = nullptr;
}

void shut_down(device* dev) {
  if (!is_phy(dev) && other_driver_of(dev).shutdown)
    other_driver_of(dev).shutdown(to_mdio_device(dev));
}

const device_type kPhyType{.name = "PHY", .pm = &kPhySleepOps};

struct PackageMembership {
  phy_device* phy;
  void release() const {
    phy_package_shared* package = std::exchange(phy->shared, nullptr);
    if (refcount_dec_and_test(&package->refcnt))
      kfree(std::exchange(phy->mdio.bus->shared[package->base_addr], nullptr));
  }
};

}  // namespace

const bus_type mdio_bus_type{
    .name = "mdio_bus", .match = match, .probe = probe, .remove = remove, .shutdown = shut_down};

void init_phy_drivers() {
  bus_register(&mdio_bus_type);
  phy_drivers_register(&generic_driver, 1, nullptr);
}

int phy_drivers_register(phy_driver* drivers, int count, module* owner) {
  for (int i = 0; i < count; ++i) {
    drivers[i].mdiodrv = {{.name = drivers[i].name, .bus = &mdio_bus_type, .owner = owner},
                          MDIO_DEVICE_IS_PHY};
    if (const int error = driver_register(&drivers[i].mdiodrv.driver)) {
      phy_drivers_unregister(drivers, i);
      return error;
    }
  }
  return 0;
}

void phy_drivers_unregister(phy_driver* drivers, int count) {
  for (phy_driver& driver : std::span(drivers, count)) driver_unregister(&driver.mdiodrv.driver);
}

int mdio_driver_register(mdio_driver* driver) {
  driver->mdiodrv.driver.bus = &mdio_bus_type;
  return driver_register(&driver->mdiodrv.driver);
}

phy_device* phy_device_create(mii_bus* bus, int address, u32 id, bool is_c45,
                              phy_c45_device_ids* ids) {
  auto* phy = static_cast<phy_device*>(kmalloc(sizeof(phy_device), GFP_KERNEL));
  if (!phy) return error_pointer(-ENOMEM);
  *phy = {.mdio = {.dev = {.type = &kPhyType}, .flags = MDIO_DEVICE_FLAG_PHY},
          .phy_id = id,
          .c45_ids = ids ? *ids : phy_c45_device_ids{},
          .interface = PHY_INTERFACE_MODE_GMII,
          .irq = bus->irq[address],
          .speed = SPEED_UNKNOWN,
          .duplex = DUPLEX_UNKNOWN,
          .is_c45 = is_c45,
          .pma_extable = -ENODATA};
  mutex_init(&phy->lock);
  INIT_DELAYED_WORK(&phy->state_queue, run_state_machine);
  if (!init_mdio_device(phy->mdio, *bus, address)) return phy;
  phy_device_free(phy);
  return error_pointer(-ENOMEM);
}

int bind_generic_driver(phy_device& phy) {
  device& dev = phy.mdio.dev;
  dev.driver = &generic_driver.mdiodrv.driver;
  const int error = probe(&dev);
  if (error) dev.driver = nullptr;
  return error ? error : device_bind_driver(&dev);
}

bool has_generic_driver(const phy_device& phy) { return phy.drv == &generic_driver; }

int devm_phy_package_join(device* dev, phy_device* phydev, int base_address, size_t priv_size) {
  if (static_cast<unsigned>(base_address) >= PHY_MAX_ADDR) return -EINVAL;
  phy_package_shared*& package = phydev->mdio.bus->shared[base_address];
  if (package) {
    if (priv_size && priv_size != package->priv_size) return -EINVAL;
    refcount_inc(&package->refcnt);
  } else {
    package =
        static_cast<phy_package_shared*>(kzalloc(size_add(sizeof *package, priv_size), GFP_KERNEL));
    if (!package) return -ENOMEM;
    *package = {static_cast<u8>(base_address), REFCOUNT_INIT(1), 0, priv_size,
                priv_size ? package + 1 : nullptr};
  }
  phydev->shared = package;
  return manage(dev, PackageMembership{phydev});
}

}  // namespace drydock
