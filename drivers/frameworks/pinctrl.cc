#include "drivers/frameworks/pinctrl.h"

#include <map>
#include <span>

#include "drivers/frameworks/frameworks.h"
#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "kernel/model/model.h"
#include "linux/pinctrl/consumer.h"

namespace drydock {

// A state is its name, in the node's list.
struct pinctrl {
  device* dev;
};

namespace {

std::map<const device_node*, pinctrl_dev> controllers;

pinctrl_dev* controller_above(const device_node* node) {
  while (node && !controllers.contains(node)) node = node->parent;
  return node ? pin_controller_at(node) : nullptr;
}

int index_of(pinctrl_dev* pctl, const char* name, int count,
             const char* (*name_at)(pinctrl_dev*, unsigned)) {
  for (int i = 0; i < count; ++i) {
    if (std::strcmp(name_at(pctl, i), name) == 0) return i;
  }
  return -EINVAL;
}

int apply(pinctrl_dev* pctl, const pinctrl_map& step) {
  if (step.type != PIN_MAP_TYPE_MUX_GROUP) return 0;
  const pinctrl_ops& groups = *pctl->desc->pctlops;
  const pinmux_ops& mux = *pctl->desc->pmxops;
  const int group =
      index_of(pctl, step.data.mux.group, groups.get_groups_count(pctl), groups.get_group_name);
  const int function =
      index_of(pctl, step.data.mux.function, mux.get_functions_count(pctl), mux.get_function_name);
  return group < 0 || function < 0 ? -EINVAL : mux.set_mux(pctl, function, group);
}

int apply(device_node* settings) {
  pinctrl_dev* pctl = controller_above(settings);
  if (!pctl) return -EPROBE_DEFER;
  pinctrl_map* steps = nullptr;
  unsigned count = 0;
  int error = pctl->desc->pctlops->dt_node_to_map(pctl, settings, &steps, &count);
  if (error) return error;
  for (const pinctrl_map& step : std::span(steps, count)) error = error ? error : apply(pctl, step);
  if (pctl->desc->pctlops->dt_free_map) pctl->desc->pctlops->dt_free_map(pctl, steps, count);
  return error;
}

int select_state(device* dev, const char* name) {
  might_sleep();
  const int state = of_property_match_string(dev->of_node, "pinctrl-names", name);
  if (state < 0) return 0;
  const std::string list = "pinctrl-" + std::to_string(state);
  for (int i = 0; device_node* settings = of_parse_phandle(dev->of_node, list.c_str(), i); ++i) {
    // A controller's own pins cannot wait for it.
    const int error =
        settings->parent == dev->of_node && !controller_above(settings) ? 0 : apply(settings);
    of_node_put(settings);
    if (error) return dev_err_probe(dev, error, "cannot set the pins %pOF\n", settings);
  }
  return 0;
}

void remove_controller(const pinctrl_dev* pctl) {
  controllers.erase(controllers.find(pctl->dev->of_node));
}

}  // namespace

pinctrl_dev* pin_controller_at(const device_node* node) {
  const auto found = controllers.find(node);
  return found == controllers.end() ? nullptr : &found->second;
}

pinctrl_dev* pin_controller_named(const char* device_name) {
  for (auto& [node, controller] : controllers) {
    if (std::strcmp(dev_name(controller.dev), device_name) == 0) return &controller;
  }
  return nullptr;
}

void init_pin_control() { set_probe_preparer(pinctrl_pm_select_default_state); }

pinctrl* devm_pinctrl_get(device* dev) {
  if (!of_property_present(dev->of_node, "pinctrl-0")) return error_pointer(-ENODEV);
  const pinctrl pins{dev};
  void* copy = devm_kmemdup(dev, &pins, sizeof(pins), GFP_KERNEL);
  return copy ? static_cast<pinctrl*>(copy) : error_pointer(-ENOMEM);
}

pinctrl* devm_pinctrl_get_select(device* dev, const char* name) {
  pinctrl* pins = devm_pinctrl_get(dev);
  if (IS_ERR(pins)) return pins;
  const int error = IS_ERR(pinctrl_lookup_state(pins, name)) ? -ENODEV : select_state(dev, name);
  return error ? error_pointer(error) : pins;
}

pinctrl_state* pinctrl_lookup_state(pinctrl* pins, const char* name) {
  const device_node* node = pins->dev->of_node;
  const char* listed = nullptr;
  if (of_property_read_string_index(node, "pinctrl-names",
                                    of_property_match_string(node, "pinctrl-names", name), &listed))
    return error_pointer(-ENODEV);
  return reinterpret_cast<pinctrl_state*>(const_cast<char*>(listed));
}

int pinctrl_select_state(pinctrl* pins, pinctrl_state* state) {
  return select_state(pins->dev, reinterpret_cast<const char*>(state));
}

int pinctrl_pm_select_default_state(device* dev) { return select_state(dev, "default"); }
int pinctrl_pm_select_sleep_state(device* dev) { return select_state(dev, "sleep"); }
int pinctrl_pm_select_idle_state(device* dev) { return select_state(dev, "idle"); }

pinctrl_dev* devm_pinctrl_register(device* dev, pinctrl_desc* desc, void* driver_data) {
  if (!desc->pctlops || !desc->pctlops->dt_node_to_map || !desc->pmxops)
    return error_pointer(-EINVAL);
  const auto [entry, is_new] =
      controllers.try_emplace(dev->of_node, pinctrl_dev{dev, desc, driver_data});
  if (!is_new) return error_pointer(-EBUSY);
  pinctrl_dev* pctl = manage_pointer<remove_controller>(dev, &entry->second);
  if (!IS_ERR(pctl)) pinctrl_pm_select_default_state(dev);
  return pctl;
}

void* pinctrl_dev_get_drvdata(pinctrl_dev* pctl) { return pctl->driver_data; }

}  // namespace drydock
