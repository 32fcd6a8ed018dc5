// Finding lines, claiming them and giving them back.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/gpio/gpiolib.h"
#include "kernel/core/entries.h"
#include "linux/gpio/machine.h"
#include "linux/of_gpio.h"

namespace drydock {
namespace {

LIST_HEAD(lookup_tables);

std::string property_of(const device_node* node, const char* name) {
  const std::string singular = name ? std::string(name) + "-gpio" : "gpio";
  return of_property_present(node, (singular + "s").c_str()) ? singular + "s" : singular;
}

gpio_desc* find_in_tree(const device_node* node, const char* property, int index,
                        unsigned long& wiring) {
  of_phandle_args specifier{};
  if (const int error =
          of_parse_phandle_with_args(node, property, "#gpio-cells", index, &specifier))
    return error_pointer(error);
  of_node_put(specifier.np);
  gpio_desc* line = translate_gpio(specifier, wiring);
  // In this binding a property gives the polarity, whatever the specifier says.
  if (of_device_is_compatible(node, "regulator-fixed")) {
    wiring |= GPIO_ACTIVE_LOW;
    if (of_property_present(node, "enable-active-high")) wiring ^= GPIO_ACTIVE_LOW;
  }
  return line;
}

const gpiod_lookup* find_lookup(const device* dev, const char* name, unsigned index) {
  for (const gpiod_lookup_table& table : entries<&gpiod_lookup_table::list>(lookup_tables)) {
    if (dev && table.dev_id ? std::strcmp(table.dev_id, dev_name(dev)) != 0 : dev || table.dev_id)
      continue;
    for (const gpiod_lookup* entry = table.table; entry->key; ++entry) {
      if (entry->idx == index && (!entry->con_id || (name && !std::strcmp(entry->con_id, name))))
        return entry;
    }
  }
  return nullptr;
}

gpio_desc* find_in_tables(const device* dev, const char* name, unsigned index,
                          unsigned long& wiring) {
  const gpiod_lookup* entry = find_lookup(dev, name, index);
  if (!entry) return error_pointer(-ENOENT);
  wiring = entry->flags;
  for (gpio_device& each : gpio_devices) {
    if (!each.chip || !each.chip->label || std::strcmp(each.chip->label, entry->key) != 0) continue;
    if (entry->chip_hwnum >= each.lines.size()) return error_pointer(-EINVAL);
    return &each.lines[entry->chip_hwnum];
  }
  return error_pointer(-EPROBE_DEFER);
}

struct ManagedLine {
  gpio_desc* line;
  bool operator==(const ManagedLine&) const = default;
  void release() const { gpiod_put(line); }
};

// With `manager`, the line is put when that device's driver goes.
gpio_desc* get(device* dev, const device_node* node, const char* name, int index, gpiod_flags flags,
               const char* user, device* manager) {
  might_sleep();
  unsigned long wiring = 0;
  gpio_desc* line = find_in_tree(node, property_of(node, name).c_str(), index, wiring);
  if (PTR_ERR(line) == -ENOENT) line = find_in_tables(dev, name, index, wiring);
  if (IS_ERR(line) || (line->user && flags & GPIOD_FLAGS_BIT_NONEXCLUSIVE)) return line;
  int error = claim(*line, user, wiring, flags);
  if (!error && manager) error = manage(manager, ManagedLine{line});
  return error ? error_pointer(error) : line;
}

gpio_desc* get_for(device* dev, const char* name, int index, gpiod_flags flags, device* manager) {
  return get(dev, dev ? to_of_node(dev_fwnode(dev)) : nullptr, name, index, flags,
             name || !dev ? name : dev_name(dev), manager);
}

int set_up(gpio_desc& line, gpiod_flags flags) {
  for (const auto& [wired, setting] : {std::pair(GPIO_PULL_UP, PIN_CONFIG_BIAS_PULL_UP),
                                       std::pair(GPIO_PULL_DOWN, PIN_CONFIG_BIAS_PULL_DOWN),
                                       std::pair(GPIO_PULL_DISABLE, PIN_CONFIG_BIAS_DISABLE)}) {
    const int error =
        line.wiring & wired ? gpiod_set_config(&line, PIN_CONF_PACKED(setting, 1)) : 0;
    if (error && error != -ENOTSUPP) return error;
  }
  if (flags & GPIOD_FLAGS_BIT_DIR_OUT)
    return gpiod_direction_output(&line, flags & GPIOD_FLAGS_BIT_DIR_VAL);
  return flags & GPIOD_FLAGS_BIT_DIR_SET ? gpiod_direction_input(&line) : 0;
}

int request_by_number(unsigned number, const char* user, unsigned long wiring, gpiod_flags flags) {
  gpio_desc* line = gpio_to_desc(number);
  return line ? claim(*line, user, wiring, flags) : -EPROBE_DEFER;
}

}  // namespace

int claim(gpio_desc& line, const char* user, unsigned long wiring, gpiod_flags flags) {
  gpio_chip& gc = *line.owner->chip;
  if (line.user) return -EBUSY;
  if (!gpiochip_line_is_valid(&gc, line.offset)) return -EINVAL;
  if (should_fail("a request for a GPIO line")) return -EBUSY;
  if (const int error = gc.request ? gc.request(&gc, line.offset) : 0) return error;
  // A hog, which is claimed before its chip is published, must not keep the module loaded.
  if (line.owner->dev) __module_get(line.owner->driver);
  line.user = user ? user : "?";
  line.wiring = wiring | (flags & GPIOD_FLAGS_BIT_OPEN_DRAIN ? GPIO_OPEN_DRAIN : 0);
  line.is_hog = !line.owner->dev;
  notify(event::Acquired{event::Acquired::kSupply, &line, "a GPIO line"});
  const int error = set_up(line, flags);
  if (error) gpiod_put(&line);
  return error;
}

void gpiod_put(gpio_desc* line) {
  might_sleep();
  if (!line || WARN(IS_ERR(line) || !line->user, "puts a GPIO line that is not claimed")) return;
  if (gpio_chip* gc = line->owner->chip; gc && gc->free) gc->free(gc, line->offset);
  if (!std::exchange(line->is_hog, false)) module_put(line->owner->driver);
  line->user.reset();
  line->wiring = 0;
  notify(event::Released{line});
}

gpio_desc* gpiod_get_index(device* dev, const char* name, unsigned index, gpiod_flags flags) {
  return get_for(dev, name, index, flags, nullptr);
}

gpio_desc* devm_gpiod_get_index(device* dev, const char* name, unsigned index, gpiod_flags flags) {
  return get_for(dev, name, index, flags, dev);
}

gpio_desc* fwnode_gpiod_get_index(fwnode_handle* fwnode, const char* name, int index,
                                  gpiod_flags flags, const char* label) {
  return get(nullptr, to_of_node(fwnode), name, index, flags, label, nullptr);
}

gpio_desc* devm_fwnode_gpiod_get_index(device* dev, fwnode_handle* fwnode, const char* name,
                                       int index, gpiod_flags flags, const char* label) {
  return get(dev, to_of_node(fwnode), name, index, flags, label, dev);
}

void devm_gpiod_put(device* dev, gpio_desc* line) { release_managed(dev, ManagedLine{line}); }

int gpiod_count(device* dev, const char* name) {
  const device_node* node = dev_of_node(dev);
  int count = of_count_phandle_with_args(node, property_of(node, name).c_str(), "#gpio-cells");
  if (count > 0) return count;
  for (count = 0; find_lookup(dev, name, count);) ++count;
  return count ? count : -ENOENT;
}

gpio_descs* gpiod_get_array(device* dev, const char* name, gpiod_flags flags) {
  const int count = gpiod_count(dev, name);
  if (count < 0) return error_pointer(count);
  auto* lines = allocate<gpio_descs>(count * sizeof(gpio_desc*));
  if (!lines) return error_pointer(-ENOMEM);
  for (int i = 0; i < count; ++i) {
    gpio_desc* line = gpiod_get_index(dev, name, i, flags);
    if (IS_ERR(line)) {
      gpiod_put_array(lines);
      return error_pointer(PTR_ERR(line));
    }
    lines->desc[lines->ndescs++] = line;
  }
  return lines;
}

gpio_descs* devm_gpiod_get_array(device* dev, const char* name, gpiod_flags flags) {
  return manage_pointer<gpiod_put_array>(dev, gpiod_get_array(dev, name, flags));
}

void gpiod_put_array(gpio_descs* lines) {
  for (gpio_desc* line : std::span(lines->desc, lines->ndescs)) gpiod_put(line);
  kfree(lines);
}

void gpiod_add_lookup_table(gpiod_lookup_table* table) {
  list_add_tail(&table->list, &lookup_tables);
  note_registered(table, "a table of GPIO lines", nullptr);
}

void gpiod_remove_lookup_table(gpiod_lookup_table* table) {
  if (!table) return;
  list_del(&table->list);
  notify(event::Released{table});
}

gpio_desc* gpio_to_desc(unsigned number) {
  for (gpio_device& each : gpio_devices) {
    if (each.chip && number - each.base < each.lines.size()) return &each.lines[number - each.base];
  }
  return nullptr;
}

int desc_to_gpio(const gpio_desc* line) { return line->owner->base + line->offset; }

int of_get_named_gpio(const device_node* node, const char* name, int index) {
  unsigned long wiring = 0;
  const gpio_desc* line = find_in_tree(node, name, index, wiring);
  return IS_ERR(line) ? PTR_ERR_OR_ZERO(line) : desc_to_gpio(line);
}

int gpio_request(unsigned number, const char* label) {
  return request_by_number(number, label, 0, GPIOD_ASIS);
}

int gpio_request_one(unsigned number, unsigned long flags, const char* label) {
  const bool active_low = flags & GPIOF_ACTIVE_LOW;
  const bool active = static_cast<bool>(flags & GPIOF_OUT_INIT_HIGH) != active_low;
  return request_by_number(number, label, active_low ? GPIO_ACTIVE_LOW : 0,
                           flags & GPIOF_IN ? GPIOD_IN
                           : active         ? GPIOD_OUT_HIGH
                                            : GPIOD_OUT_LOW);
}

int devm_gpio_request(device* dev, unsigned number, const char* label) {
  return manage_registration<gpiod_put>(dev, gpio_to_desc(number), gpio_request(number, label));
}

int devm_gpio_request_one(device* dev, unsigned number, unsigned long flags, const char* label) {
  return manage_registration<gpiod_put>(dev, gpio_to_desc(number),
                                        gpio_request_one(number, flags, label));
}

}  // namespace drydock
