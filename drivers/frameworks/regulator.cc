#include <algorithm>
#include <list>

#include "kernel/core/events.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "linux/delay.h"
#include "linux/gpio/consumer.h"
#include "linux/regulator/driver.h"
#include "linux/slab.h"

namespace drydock {

// An entry outlives its driver while it has handles. It then has no node and does nothing.
struct regulator_dev {
  const regulator_desc* desc;
  const device_node* node = nullptr;
  void* driver_data = nullptr;
  gpio_desc* line = nullptr;
  bool line_is_on = false;
  int users = 0;
  int handles = 0;
};

struct regulator {
  regulator_dev* supply;
  module* owner;
  int enabled;
};

namespace {

const regulator_ops kNoOps{};
const regulator_desc kAlwaysOn{.name = "regulator-dummy", .ops = &kNoOps};
regulator_dev dummy{&kAlwaysOn};
std::list<regulator_dev> supplies;

int call(regulator_dev& supply, int (*regulator_ops::*slot)(regulator_dev*), int otherwise) {
  might_sleep();
  return supply.desc->ops->*slot ? (supply.desc->ops->*slot)(&supply) : otherwise;
}

int turn(regulator_dev& supply, bool on) {
  gpiod_set_value_cansleep(supply.line, supply.line_is_on = on);
  const int error =
      supply.line ? 0 : call(supply, on ? &regulator_ops::enable : &regulator_ops::disable, 0);
  if (on && !error && supply.desc->enable_time) fsleep(supply.desc->enable_time);
  return error;
}

int add_user(regulator_dev& supply) {
  const int error = supply.users ? 0 : turn(supply, true);
  if (!error) ++supply.users;
  return error;
}

regulator* get(device* dev, const char* name, bool optional) {
  device_node* node =
      of_parse_phandle(dev_of_node(dev), (std::string(name) + "-supply").c_str(), 0);
  of_node_put(node);
  regulator_dev* supply = &dummy;
  if (node) {
    const auto found = std::ranges::find(supplies, node, &regulator_dev::node);
    if (found == supplies.end()) return error_pointer(-EPROBE_DEFER);
    supply = &*found;
  } else if (optional) {
    return error_pointer(-ENODEV);
  } else {
    dev_warn(dev, "supply %s not found, using dummy regulator\n", name);
  }
  auto* handle = static_cast<regulator*>(kmalloc(sizeof(regulator), GFP_KERNEL));
  if (!handle) return error_pointer(-ENOMEM);
  *handle = {supply, supply->desc->owner, 0};
  ++supply->handles;
  __module_get(handle->owner);
  return handle;
}

int keep_on(device* dev, regulator* handle) {
  const int error = IS_ERR(handle) ? PTR_ERR_OR_ZERO(handle) : regulator_enable(handle);
  return error ? error : PTR_ERR_OR_ZERO(manage_pointer<regulator_disable>(dev, handle));
}

void retire(regulator_dev* supply) {
  gpiod_put(supply->line);
  *supply = {.desc = &kAlwaysOn, .users = supply->users, .handles = supply->handles};
  supplies.remove_if(
      [](const regulator_dev& each) { return each.desc == &kAlwaysOn && !each.handles; });
}

}  // namespace

regulator* regulator_get(device* dev, const char* name) { return get(dev, name, false); }

regulator* regulator_get_optional(device* dev, const char* name) { return get(dev, name, true); }

regulator* devm_regulator_get(device* dev, const char* name) {
  return manage_pointer<regulator_put>(dev, regulator_get(dev, name));
}

regulator* devm_regulator_get_optional(device* dev, const char* name) {
  return manage_pointer<regulator_put>(dev, regulator_get_optional(dev, name));
}

void regulator_put(regulator* regulator) {
  if (IS_ERR_OR_NULL(regulator)) return;
  WARN(regulator->enabled, "puts the regulator %s while it is enabled",
       regulator->supply->desc->name);
  --regulator->supply->handles;
  module_put(regulator->owner);
  kfree(regulator);
}

int devm_regulator_get_enable(device* dev, const char* name) {
  return keep_on(dev, devm_regulator_get(dev, name));
}

int devm_regulator_get_enable_optional(device* dev, const char* name) {
  return keep_on(dev, devm_regulator_get_optional(dev, name));
}

int devm_regulator_get_enable_read_voltage(device* dev, const char* name) {
  regulator* handle = devm_regulator_get_optional(dev, name);
  const int error = keep_on(dev, handle);
  return error ? error : regulator_get_voltage(handle);
}

int devm_regulator_bulk_get(device* dev, int count, regulator_bulk_data* supplies) {
  int error = 0;
  for (int i = 0; i < count && !error; ++i)
    error = PTR_ERR_OR_ZERO(supplies[i].consumer = devm_regulator_get(dev, supplies[i].supply));
  return error;
}

int devm_regulator_bulk_get_enable(device* dev, int count, const char* const* names) {
  int error = 0;
  for (int i = 0; i < count && !error; ++i) error = devm_regulator_get_enable(dev, names[i]);
  return error;
}

int regulator_bulk_enable(int count, regulator_bulk_data* supplies) {
  for (int i = 0; i < count; ++i) {
    if (const int error = regulator_enable(supplies[i].consumer)) {
      regulator_bulk_disable(i, supplies);
      return error;
    }
  }
  return 0;
}

int regulator_bulk_disable(int count, regulator_bulk_data* supplies) {
  int error = 0;
  while (count-- && !error) error = regulator_disable(supplies[count].consumer);
  return error;
}

int regulator_enable(regulator* regulator) {
  might_sleep();
  const int error = should_fail("enabling a regulator") ? -EIO : add_user(*regulator->supply);
  if (!error) ++regulator->enabled;
  return error;
}

int regulator_disable(regulator* regulator) {
  might_sleep();
  regulator_dev& supply = *regulator->supply;
  if (WARN(!regulator->enabled, "disables the regulator %s, which it has not enabled",
           supply.desc->name))
    return -EIO;
  if (const int error = supply.users == 1 ? turn(supply, false) : 0) return error;
  --supply.users;
  --regulator->enabled;
  return 0;
}

int regulator_is_enabled(regulator* regulator) {
  regulator_dev& supply = *regulator->supply;
  return supply.line ? supply.line_is_on : call(supply, &regulator_ops::is_enabled, 1);
}

int regulator_get_voltage(regulator* regulator) {
  const int fixed = regulator->supply->desc->fixed_uV;
  return call(*regulator->supply, &regulator_ops::get_voltage, fixed ? fixed : -EINVAL);
}

regulator_init_data* of_get_regulator_init_data(device* dev, device_node* node,
                                                const regulator_desc* /*desc*/) {
  auto* data = static_cast<regulator_init_data*>(
      node ? devm_kzalloc(dev, sizeof(regulator_init_data), GFP_KERNEL) : nullptr);
  if (!data) return nullptr;
  of_property_read_string(node, "regulator-name", &data->constraints.name);
  of_property_read_s32(node, "regulator-min-microvolt", &data->constraints.min_uV);
  of_property_read_s32(node, "regulator-max-microvolt", &data->constraints.max_uV);
  data->constraints.always_on = of_property_read_bool(node, "regulator-always-on");
  data->constraints.boot_on = of_property_read_bool(node, "regulator-boot-on");
  return data;
}

regulator_dev* devm_regulator_register(device* dev, const regulator_desc* desc,
                                       const regulator_config* config) {
  regulator_dev& supply = supplies.emplace_back(
      regulator_dev{desc, config->of_node, config->driver_data, config->ena_gpiod});
  const regulation_constraints wanted =
      config->init_data ? config->init_data->constraints : regulation_constraints{};
  if (const int error = !desc->name || !desc->ops ? -EINVAL
                        : wanted.always_on        ? add_user(supply)
                        : wanted.boot_on          ? turn(supply, true)
                                                  : 0) {
    retire(&supply);
    return error_pointer(error);
  }
  return manage_pointer<retire>(dev, &supply);
}

void* rdev_get_drvdata(regulator_dev* rdev) { return rdev->driver_data; }

}  // namespace drydock
