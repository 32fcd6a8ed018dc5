// Adapters, clients and drivers.
#include <cstring>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "drivers/frameworks/i2c/i2c.h"

namespace drydock {
namespace {

const device_type kAdapterType{.name = "i2c_adapter", .release = [](device* dev) {
                                 complete(&to_i2c_adapter(dev)->dev_released);
                               }};
const device_type kClientType{.name = "i2c_client", .release = [](device* dev) {
                                of_node_put(dev->of_node);
                                kfree(to_i2c_client(dev));
                              }};

int match(device* dev, const device_driver* drv) {
  return dev->type == &kClientType &&
         (of_match_device(drv->of_match_table, dev) ||
          i2c_match_id(to_i2c_driver(drv)->id_table, to_i2c_client(dev)));
}

int probe(device* dev) {
  i2c_client& client = *to_i2c_client(dev);
  if (!client.irq && dev->of_node) {
    const int irq = of_irq_get(dev->of_node, 0);
    if (irq == -EPROBE_DEFER) return irq;
    client.irq = std::max(irq, 0);
  }
  const i2c_driver& driver = *to_i2c_driver(dev->driver);
  return driver.probe ? driver.probe(&client) : -EINVAL;
}

template <auto kSlot>
void call_driver(device* dev) {
  if (auto* own = to_i2c_driver(dev->driver)->*kSlot) own(to_i2c_client(dev));
}

device* find_by_name(const std::string& name) {
  return bus_find_device_by_name(&i2c_bus_type, nullptr, name.c_str());
}
std::string adapter_name(int number) { return "i2c-" + std::to_string(number); }

bool exists(const std::string& name) {
  device* found = find_by_name(name);
  put_device(found);
  return found;
}

// A client's name is its `compatible` without the vendor.
void add_client_of(i2c_adapter& adapter, device_node* node) {
  i2c_board_info info{.of_node = node};
  u32 address = 0;
  if (of_alias_from_compatible(node, info.type, sizeof(info.type)) ||
      of_property_read_u32(node, "reg", &address)) {
    dev_err(&adapter.dev, "%pOF needs a 'compatible' and a 'reg'\n", node);
    return;
  }

  info.addr = address;
  if (const i2c_client* client = i2c_new_client_device(&adapter, &info); IS_ERR(client))
    dev_err(&adapter.dev, "cannot add %pOF: %pe\n", node, client);
}

void detect(i2c_adapter& adapter, const i2c_driver& driver) {
  if (!driver.detect || !driver.address_list || !(adapter.class_ & driver.class_)) return;
  for (const u16* address = driver.address_list; *address != I2C_CLIENT_END; ++address) {
    i2c_client candidate{.addr = *address, .adapter = &adapter};
    i2c_board_info info{.addr = *address};
    if (find_client(adapter, *address) || i2c_smbus_read_byte(&candidate) < 0 ||
        driver.detect(&candidate, &info))
      continue;
    if (i2c_client* client = i2c_new_client_device(&adapter, &info); !IS_ERR(client))
      client->detected_by = &driver;
  }
}

// "NAME ADDRESS".
int add_named_client(i2c_adapter& adapter, const std::string& text) {
  const size_t space = text.find(' ');
  i2c_board_info info{};
  if (space >= sizeof(info.type) || kstrtou16(&text[space + 1], 0, &info.addr)) return -EINVAL;
  text.copy(info.type, space);
  i2c_client* client = i2c_new_client_device(&adapter, &info);
  if (!IS_ERR(client)) client->made_by_user = true;
  return PTR_ERR_OR_ZERO(client);
}

int delete_client(i2c_adapter& adapter, long long address) {
  i2c_client* client =
      address == static_cast<u16>(address) ? find_client(adapter, address) : nullptr;
  if (!client || !client->made_by_user) return -ENOENT;
  i2c_unregister_device(client);
  return 0;
}

const ClassFile<i2c_adapter> kAdapterFiles[] = {
    {"name", [](i2c_adapter& adapter) -> Shown { return adapter.name; }},
    {"new_device", nullptr, nullptr, add_named_client},
    {"delete_device", nullptr, delete_client}};
const ClassFile<i2c_client> kClientFiles[] = {
    {"name", [](i2c_client& client) -> Shown { return client.name; }}};

struct ManagedAdapter {
  i2c_adapter* adapter;
  void release() const { i2c_del_adapter(adapter); }
};

struct ManagedClient {
  i2c_client* client;
  void release() const { i2c_unregister_device(client); }
};

}  // namespace

const bus_type i2c_bus_type{.name = "i2c",
                            .match = match,
                            .probe = probe,
                            .remove = call_driver<&i2c_driver::remove>,
                            .shutdown = call_driver<&i2c_driver::shutdown>};

void init_i2c() {
  bus_register(&i2c_bus_type);
  init_i2c_nodes();
}

i2c_client* i2c_verify_client(device* dev) {
  return dev->type == &kClientType ? to_i2c_client(dev) : nullptr;
}

i2c_client* find_client(i2c_adapter& adapter, u16 address) {
  device* found = device_find_child(&adapter.dev, &address, [](device* child, void* wanted) -> int {
    return i2c_verify_client(child) && to_i2c_client(child)->addr == *static_cast<u16*>(wanted);
  });
  put_device(found);
  return found ? to_i2c_client(found) : nullptr;
}

int i2c_add_numbered_adapter(i2c_adapter* adapter) {
  if (adapter->nr == -1) return i2c_add_adapter(adapter);
  if (!adapter->name[0] || !adapter->algo) return -EINVAL;
  if (exists(adapter_name(adapter->nr))) return -EBUSY;
  mutex_init(&adapter->bus_lock);
  init_completion(&adapter->dev_released);
  if (!adapter->timeout) adapter->timeout = HZ;
  device& dev = adapter->dev;
  device_initialize(&dev);
  dev.bus = &i2c_bus_type;
  dev.type = &kAdapterType;
  int error = dev_set_name(&dev, "%s", adapter_name(adapter->nr).c_str());
  if (!error) error = device_add(&dev);
  if (error) {
    put_device(&dev);
    return error;
  }
  add_files(dev.kobj, *adapter, kAdapterFiles);
  note_registered(adapter, "an I2C adapter", dev.parent);
  if ((error = prepare_recovery(*adapter)) || (error = add_node(*adapter))) {
    i2c_del_adapter(adapter);
    return error;
  }
  device_node* child = nullptr;
  for_each_available_child_of_node(dev.of_node, child) add_client_of(*adapter, child);
  return bus_for_each_drv(&i2c_bus_type, nullptr, adapter, [](device_driver* driver, void* added) {
    detect(*static_cast<i2c_adapter*>(added), *to_i2c_driver(driver));
    return 0;
  });
}

int i2c_add_adapter(i2c_adapter* adapter) {
  adapter->nr = adapter->dev.of_node ? of_alias_get_id(adapter->dev.of_node, "i2c") : -1;
  if (adapter->nr < 0) {
    adapter->nr = std::max(of_alias_get_highest_id("i2c") + 1, 0);
    while (exists(adapter_name(adapter->nr))) ++adapter->nr;
  }
  return i2c_add_numbered_adapter(adapter);
}

int devm_i2c_add_adapter(device* dev, i2c_adapter* adapter) {
  const int error = i2c_add_adapter(adapter);
  return error ? error : manage(dev, ManagedAdapter{adapter});
}

void i2c_del_adapter(i2c_adapter* adapter) {
  if (!device_is_registered(&adapter->dev)) return;
  remove_node(*adapter);
  notify(event::Released{adapter});
  // A client's driver may own dummies, which came after it and which it removes itself.
  const auto remove_first = [](device* child, void*) {
    if (child->type == &kClientType) i2c_unregister_device(to_i2c_client(child));
    return int{child->type == &kClientType};
  };
  while (device_for_each_child(&adapter->dev, nullptr, remove_first)) {
  }
  device_unregister(&adapter->dev);
  wait_for_completion(&adapter->dev_released);
  adapter->dev = {};
}

i2c_adapter* i2c_get_adapter(int nr) {
  device* dev = find_by_name(adapter_name(nr));
  if (dev && try_module_get(to_i2c_adapter(dev)->owner)) return to_i2c_adapter(dev);
  put_device(dev);
  return nullptr;
}

void i2c_put_adapter(i2c_adapter* adapter) {
  if (!adapter) return;
  module_put(adapter->owner);
  put_device(&adapter->dev);
}

int i2c_register_driver(module* owner, i2c_driver* driver) {
  driver->driver.owner = owner;
  driver->driver.bus = &i2c_bus_type;
  if (const int error = driver_register(&driver->driver)) return error;
  return bus_for_each_dev(&i2c_bus_type, nullptr, driver, [](device* dev, void* added) {
    if (dev->type == &kAdapterType) detect(*to_i2c_adapter(dev), *static_cast<i2c_driver*>(added));
    return 0;
  });
}

void i2c_del_driver(i2c_driver* driver) {
  bus_for_each_dev(&i2c_bus_type, nullptr, driver, [](device* dev, void* going) {
    if (i2c_verify_client(dev) && to_i2c_client(dev)->detected_by == going)
      i2c_unregister_device(to_i2c_client(dev));
    return 0;
  });
  driver_unregister(&driver->driver);
}

i2c_client* i2c_new_client_device(i2c_adapter* adapter, const i2c_board_info* info) {
  const bool ten_bits = info->flags & I2C_CLIENT_TEN;
  if (ten_bits ? info->addr > 0x3ff : !info->addr || info->addr > 0x7f)
    return error_pointer(-EINVAL);
  auto* client = static_cast<i2c_client*>(kzalloc(sizeof(i2c_client), GFP_KERNEL));
  if (!client) return error_pointer(-ENOMEM);
  *client = {.flags = info->flags, .addr = info->addr, .adapter = adapter, .irq = info->irq};
  sized_strscpy(client->name, info->type, sizeof(client->name));
  device& dev = client->dev;
  device_initialize(&dev);
  dev.parent = &adapter->dev;
  dev.bus = &i2c_bus_type;
  dev.type = &kClientType;
  dev.platform_data = info->platform_data;
  device_set_node(&dev, fwnode_handle_get(info->of_node ? &info->of_node->fwnode : info->fwnode));
  int error = dev_set_name(&dev, "%d-%04x", adapter->nr, info->addr | (ten_bits ? 0xa000 : 0));
  if (!error) error = exists(dev_name(&dev)) ? -EBUSY : device_add(&dev);
  if (!error) add_files(dev.kobj, *client, kClientFiles);
  if (!error) return client;
  put_device(&dev);
  return error_pointer(error);
}

i2c_client* i2c_new_dummy_device(i2c_adapter* adapter, u16 address) {
  const i2c_board_info info{.type = "dummy", .addr = address};
  return i2c_new_client_device(adapter, &info);
}

i2c_client* devm_i2c_new_dummy_device(device* dev, i2c_adapter* adapter, u16 address) {
  i2c_client* client = i2c_new_dummy_device(adapter, address);
  return !IS_ERR(client) && manage(dev, ManagedClient{client}) ? error_pointer(-ENOMEM) : client;
}

void i2c_unregister_device(i2c_client* client) {
  if (!IS_ERR_OR_NULL(client)) device_unregister(&client->dev);
}

const i2c_device_id* i2c_match_id(const i2c_device_id* table, const i2c_client* client) {
  for (const i2c_device_id* id = table; id && client && id->name[0]; ++id) {
    if (std::strcmp(id->name, client->name) == 0) return id;
  }
  return nullptr;
}

const i2c_device_id* i2c_client_get_device_id(const i2c_client* client) {
  return i2c_match_id(to_i2c_driver(client->dev.driver)->id_table, client);
}

const void* i2c_get_match_data(const i2c_client* client) {
  if (const void* data = device_get_match_data(&client->dev)) return data;
  const i2c_device_id* id = i2c_client_get_device_id(client);
  return id ? reinterpret_cast<const void*>(id->driver_data) : nullptr;
}

}  // namespace drydock
