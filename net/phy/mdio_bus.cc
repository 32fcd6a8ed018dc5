// MDIO buses, the devices on them, and finding PHYs by asking.
#include <algorithm>

#include "kernel/model/managed.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

const class_ kBusClass{.name = "mdio_bus",
                       .dev_release = [](device* dev) { kfree(to_mii_bus(dev)); }};

// With nobody driving it, the data line floats high.
bool is_silence(u32 word) { return phy_id_compare(word, U32_MAX, 0x1fff'ffff); }

// Two registers that make one word. -ENODEV if nothing answers.
template <class Read>
int read_word(Read read, int high_register, int low_register, u32& word) {
  const int high = read(high_register);
  const int low = high < 0 ? high : read(low_register);
  if (low < 0) return low == -EIO || low == -ENODEV ? -ENODEV : -EIO;
  word = static_cast<u32>(high) << 16 | low;
  return is_silence(word) ? -ENODEV : 0;
}

// The first MMD that answers says which others there are.
int read_clause_45_ids(mii_bus& bus, int address, phy_c45_device_ids& ids) {
  const auto in = [&](int mmd) {
    return [&bus, address, mmd](int reg) { return mdiobus_c45_read(&bus, address, mmd, reg); };
  };
  int error = -ENODEV;
  for (int mmd = 1; mmd < MDIO_MMD_NUM && (error == -ENODEV || (!error && !ids.mmds_present));
       ++mmd)
    error = read_word(in(mmd), MDIO_DEVS2, MDIO_DEVS1, ids.mmds_present);
  if (error || !ids.mmds_present) return error ? error : -ENODEV;
  ids.devices_in_package = ids.mmds_present;
  std::ranges::fill(ids.device_ids, U32_MAX);
  for (int mmd = 1; mmd < MDIO_MMD_NUM; ++mmd) {
    if (ids.mmds_present & BIT(mmd) &&
        read_word(in(mmd), MDIO_DEVID1, MDIO_DEVID2, ids.device_ids[mmd]) == -EIO)
      return -EIO;
  }
  return 0;
}

int scan(mii_bus& bus, bool is_c45) {
  for (int address = 0; address < PHY_MAX_ADDR; ++address) {
    if (bus.phy_mask & BIT(address) || bus.mdio_map[address]) continue;
    const int error = add_phy(get_phy_device(&bus, address, is_c45), nullptr);
    if (error && error != -ENODEV) return error;
  }
  return 0;
}

void release_mdio_device(device* dev) {
  mdio_device* mdio = to_mdio_device(dev);
  of_node_put(dev->of_node);
  put_device(&mdio->bus->dev);
  kfree(mdio);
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
  if (!bus || !bus->name || !bus->read != !bus->write || !bus->read_c45 != !bus->write_c45 ||
      (!bus->read && !bus->read_c45))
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
  if (!error && bus->read) error = scan(*bus, false);
  if (!error && bus->read_c45) error = scan(*bus, true);
  if (error) mdiobus_unregister(bus);
  return error;
}

int __devm_mdiobus_register(device* dev, mii_bus* bus, module* owner) {
  return __devm_of_mdiobus_register(dev, bus, nullptr, owner);
}

void mdiobus_unregister(mii_bus* bus) {
  if (WARN(bus->state != mii_bus::MDIOBUS_REGISTERED,
           "unregisters an MDIO bus that is not registered"))
    return;
  bus->state = mii_bus::MDIOBUS_UNREGISTERED;
  for (mdio_device* each : bus->mdio_map) {
    if (!each) continue;
    mdio_device_remove(each);
    mdio_device_free(each);
  }
  device_del(&bus->dev);
}

mii_bus* mdio_find_bus(const char* id) {
  device* found = class_find_device_by_name(&kBusClass, id);
  return found ? to_mii_bus(found) : nullptr;
}

mii_bus* of_mdio_find_bus(device_node* node) {
  device* found =
      node ? class_find_device(&kBusClass, nullptr, node, device_match_of_node) : nullptr;
  return found ? to_mii_bus(found) : nullptr;
}

bool mdiobus_is_registered_device(mii_bus* bus, int address) {
  return static_cast<unsigned>(address) < PHY_MAX_ADDR && bus->mdio_map[address];
}

phy_device* mdiobus_get_phy(mii_bus* bus, int address) {
  mdio_device* found =
      mdiobus_is_registered_device(bus, address) ? bus->mdio_map[address] : nullptr;
  return found && found->flags & MDIO_DEVICE_FLAG_PHY ? to_phy_device(&found->dev) : nullptr;
}

int init_mdio_device(mdio_device& mdio, mii_bus& bus, int address) {
  mdio.bus = &bus;
  mdio.addr = address;
  mdio.dev.parent = get_device(&bus.dev);
  mdio.dev.bus = &mdio_bus_type;
  mdio.dev.release = release_mdio_device;
  device_initialize(&mdio.dev);
  return dev_set_name(&mdio.dev, PHY_ID_FMT, bus.id, address);
}

mdio_device* mdio_device_create(mii_bus* bus, int address) {
  auto* mdio = static_cast<mdio_device*>(kzalloc(sizeof(mdio_device), GFP_KERNEL));
  if (mdio && !init_mdio_device(*mdio, *bus, address)) return mdio;
  if (mdio) mdio_device_free(mdio);
  return error_pointer(-ENOMEM);
}

int mdio_device_register(mdio_device* mdiodev) {
  if (static_cast<unsigned>(mdiodev->addr) >= PHY_MAX_ADDR) return -EINVAL;
  mdio_device*& slot = mdiodev->bus->mdio_map[mdiodev->addr];
  if (slot) return -EBUSY;
  slot = mdiodev;
  const int error = device_add(&mdiodev->dev);
  if (error) slot = nullptr;
  return error;
}

void mdio_device_remove(mdio_device* mdiodev) {
  device_del(&mdiodev->dev);
  mdiodev->bus->mdio_map[mdiodev->addr] = nullptr;
}

phy_device* get_phy_device(mii_bus* bus, int address, bool is_c45) {
  phy_c45_device_ids ids{};
  u32 id = 0;
  const int error = is_c45 ? read_clause_45_ids(*bus, address, ids)
                           : read_word([=](int reg) { return mdiobus_read(bus, address, reg); },
                                       MII_PHYSID1, MII_PHYSID2, id);
  if (error) return error_pointer(error);
  return phy_device_create(bus, address, id, is_c45, &ids);
}

int phy_get_c45_ids(phy_device* phydev) {
  return read_clause_45_ids(*phydev->mdio.bus, phydev->mdio.addr, phydev->c45_ids);
}

int add_phy(phy_device* phy, device_node* node) {
  if (IS_ERR(phy)) return PTR_ERR_OR_ZERO(phy);
  const int error = node ? of_mdiobus_phy_device_register(phy->mdio.bus, phy, node, phy->mdio.addr)
                         : phy_device_register(phy);
  if (error) phy_device_free(phy);
  return error;
}

phy_device* mdiobus_scan_c22(mii_bus* bus, int address) {
  phy_device* phy = get_phy_device(bus, address, false);
  if (const int error = add_phy(phy, nullptr)) return error_pointer(error);
  return phy;
}

}  // namespace drydock
