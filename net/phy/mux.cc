// The buses behind a switch, which share their parent's wires.
#include <vector>

#include "linux/mdio-mux.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

struct Mux {
  mii_bus* parent;
  int (*select)(int current_child, int wanted, void* data);
  void* data;
  int selected = -1;
  std::vector<mii_bus*> children;
};

struct Child {
  Mux* mux;
  int number;
};

template <auto kOperation, class... Arguments>
int through_parent(mii_bus* bus, Arguments... arguments) {
  const auto [mux, number] = *static_cast<Child*>(bus->priv);
  const MutexLock lock(mux->parent->mdio_lock);
  if (const int error = mux->select(mux->selected, number, mux->data)) return error;
  mux->selected = number;
  return (mux->parent->*kOperation)(mux->parent, arguments...);
}

int add_child(Mux& mux, device* dev, device_node* node, int mux_number) {
  u32 number = 0;
  if (const int error = of_property_read_u32(node, "reg", &number)) return error;
  mii_bus* bus = mdiobus_alloc_size(sizeof(Child));
  if (!bus) return -ENOMEM;
  *static_cast<Child*>(bus->priv) = {&mux, static_cast<int>(number)};
  bus->name = "mdio_mux";
  bus->parent = dev;
  scnprintf(bus->id, sizeof bus->id, "mdio_mux-%x.%x", mux_number, number);
  if (mux.parent->read) {
    bus->read = through_parent<&mii_bus::read>;
    bus->write = through_parent<&mii_bus::write>;
  }
  if (mux.parent->read_c45) {
    bus->read_c45 = through_parent<&mii_bus::read_c45>;
    bus->write_c45 = through_parent<&mii_bus::write_c45>;
  }
  const int error = of_mdiobus_register(bus, node);
  error ? mdiobus_free(bus) : mux.children.push_back(bus);
  return error;
}

}  // namespace

int mdio_mux_init(device* dev, device_node* node, int (*select)(int, int, void*), void** handle,
                  void* data, mii_bus* parent) {
  if (!node) return -ENODEV;
  if (parent) {
    get_device(&parent->dev);
  } else {
    device_node* parent_node = of_parse_phandle(node, "mdio-parent-bus", 0);
    parent = of_mdio_find_bus(parent_node);
    of_node_put(parent_node);
    if (!parent) return parent_node ? -EPROBE_DEFER : -ENODEV;
  }
  static int muxes;
  auto* mux = new Mux{parent, select, data};
  int error = 0;
  for (device_node* child = node->child; child && error != -EPROBE_DEFER; child = child->sibling) {
    error = of_device_is_available(child) ? add_child(*mux, dev, child, muxes) : 0;
    if (error) dev_err_probe(dev, error, "cannot register the bus of %pOF\n", child);
  }
  ++muxes;
  if (error != -EPROBE_DEFER && !mux->children.empty()) {
    *handle = mux;
    return 0;
  }
  mdio_mux_uninit(mux);
  return error ? error : -ENODEV;
}

void mdio_mux_uninit(void* handle) {
  auto* mux = static_cast<Mux*>(handle);
  for (mii_bus* bus : mux->children) {
    mdiobus_unregister(bus);
    mdiobus_free(bus);
  }
  put_device(&mux->parent->dev);
  delete mux;
}

}  // namespace drydock
