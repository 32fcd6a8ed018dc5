// PHYs as devices, and their pairing with drivers by identifier.
#include "kernel/model/managed.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

// It matches nothing. A PHY is given to it when a MAC connects and no other has come.
phy_driver generic_driver{.name = "Generic PHY",
                          .match_phy_device = [](phy_device*) { return 0; },
                          .suspend = genphy_suspend,
                          .resume = genphy_resume};

const phy_driver* phy_driver_of(const device_driver* driver) {
  return container_of(driver, phy_driver, mdiodrv.driver);
}

int match(device* dev, const device_driver* drv) {
  phy_device* phy = to_phy_device(dev);
  const phy_driver& driver = *phy_driver_of(drv);
  return driver.match_phy_device ? driver.match_phy_device(phy)
                                 : phy_id_compare(phy->phy_id, driver.phy_id, driver.phy_id_mask);
}

int learn_abilities(phy_device& phy) {
  const phy_driver& driver = *phy.drv;
  if (driver.features) {
    linkmode_copy(phy.supported, driver.features);
  } else if (const int error =
                 driver.get_features ? driver.get_features(&phy) : genphy_read_abilities(&phy)) {
    return error;
  }
  phy.autoneg = linkmode_test_bit(ETHTOOL_LINK_MODE_Autoneg_BIT, phy.supported);
  phy.is_gigabit_capable = linkmode_test_bit(ETHTOOL_LINK_MODE_1000baseT_Full_BIT, phy.supported) ||
                           linkmode_test_bit(ETHTOOL_LINK_MODE_1000baseT_Half_BIT, phy.supported);
  u32 fastest = U32_MAX;
  of_property_read_u32(phy.mdio.dev.of_node, "max-speed", &fastest);
  phy_set_max_speed(&phy, fastest);
  // Pause frames are the MAC's business, so any PHY can offer them once the MAC asks.
  if (!to_register(phy.supported, std::span(kAdvertiseLayout).last(2))) {
    from_register(phy.supported, std::span(kAdvertiseLayout).last(2),
                  ADVERTISE_PAUSE_CAP | ADVERTISE_PAUSE_ASYM);
  }
  return 0;
}

int probe(device* dev) {
  phy_device& phy = *to_phy_device(dev);
  phy.drv = phy_driver_of(dev->driver);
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
  phy_device& phy = *to_phy_device(dev);
  cancel_delayed_work_sync(&phy.state_queue);
  phy.state = PHY_DOWN;
  if (phy.drv->remove) phy.drv->remove(&phy);
  phy.drv = nullptr;
}

void release(device* dev) {
  phy_device* phy = to_phy_device(dev);
  of_node_put(dev->of_node);
  put_device(&phy->mdio.bus->dev);
  kfree(phy);
}

const device_type kPhyType{.name = "PHY", .release = release, .pm = &kPhySleepOps};

struct PackageMembership {
  phy_device* phy;
  void release() const {
    phy_package_shared* package = std::exchange(phy->shared, nullptr);
    if (refcount_dec_and_test(&package->refcnt))
      kfree(std::exchange(phy->mdio.bus->shared[package->base_addr], nullptr));
  }
};

}  // namespace

const bus_type mdio_bus_type{.name = "mdio_bus", .match = match, .probe = probe, .remove = remove};

void init_phy_drivers() {
  bus_register(&mdio_bus_type);
  phy_drivers_register(&generic_driver, 1, nullptr);
}

int phy_drivers_register(phy_driver* drivers, int count, module* owner) {
  for (int i = 0; i < count; ++i) {
    drivers[i].mdiodrv.driver = {.name = drivers[i].name, .bus = &mdio_bus_type, .owner = owner};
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

int read_phy_id(mii_bus& bus, int address, u32& id) {
  const int high = mdiobus_read(&bus, address, MII_PHYSID1);
  const int low = high < 0 ? high : mdiobus_read(&bus, address, MII_PHYSID2);
  if (low < 0) return low == -EIO || low == -ENODEV ? -ENODEV : -EIO;
  id = static_cast<u32>(high) << 16 | low;
  // With nobody driving it, the data line floats high.
  return phy_id_compare(id, U32_MAX, 0x1fff'ffff) ? -ENODEV : 0;
}

int add_phy(mii_bus& bus, int address, u32 id, device_node* node) {
  if (bus.mdio_map[address]) return -EBUSY;
  auto* phy = static_cast<phy_device*>(kmalloc(sizeof(phy_device), GFP_KERNEL));
  if (!phy) return -ENOMEM;
  *phy = {.mdio = {.dev = {.parent = get_device(&bus.dev),
                           .type = &kPhyType,
                           .bus = &mdio_bus_type,
                           .of_node = of_node_get(node)},
                   .bus = &bus,
                   .addr = address},
          .phy_id = id,
          .interface = PHY_INTERFACE_MODE_GMII,
          .irq = bus.irq[address],
          .speed = SPEED_UNKNOWN,
          .duplex = DUPLEX_UNKNOWN};
  device* dev = &phy->mdio.dev;
  mutex_init(&phy->lock);
  INIT_DELAYED_WORK(&phy->state_queue, run_state_machine);
  device_initialize(dev);
  bus.mdio_map[address] = &phy->mdio;
  int error = dev_set_name(dev, PHY_ID_FMT, bus.id, address);
  if (!error) error = device_add(dev);
  if (error) {
    bus.mdio_map[address] = nullptr;
    put_device(dev);
  }
  return error;
}

void remove_phy(phy_device& phy) {
  device_del(&phy.mdio.dev);
  phy.mdio.bus->mdio_map[phy.mdio.addr] = nullptr;
  put_device(&phy.mdio.dev);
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
