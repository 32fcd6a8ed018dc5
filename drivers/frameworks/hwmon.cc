#include "linux/hwmon.h"

#include <algorithm>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "kernel/model/nodes.h"
#include "linux/hwmon-vid.h"
#include "linux/property.h"

namespace drydock {
namespace {

const class_ kHwmonClass{.name = "hwmon"};

#define NAME_OF(type, letter, name, bit) #name,
constexpr struct {
  const char* stem;
  const char* attributes[32];
} kTypes[hwmon_max] = {{"", {__HWMON_CHIP(NAME_OF, , )}},
                       {"temp", {__HWMON_TEMP(NAME_OF, , )}},
                       {"in", {__HWMON_IN(NAME_OF, , )}},
                       {"curr", {__HWMON_CURR(NAME_OF, , )}},
                       {"power", {__HWMON_POWER(NAME_OF, , )}},
                       {"energy", {__HWMON_ENERGY(NAME_OF, , )}},
                       {"energy", {__HWMON_ENERGY(NAME_OF, , )}},
                       {"humidity", {__HWMON_HUMIDITY(NAME_OF, , )}},
                       {"fan", {__HWMON_FAN(NAME_OF, , )}},
                       {"pwm", {__HWMON_PWM(NAME_OF, , )}},
                       {"intrusion", {__HWMON_INTRUSION(NAME_OF, , )}}};

// Empty for an attribute that has no file.
std::string file_name(hwmon_sensor_types type, u32 attribute, int channel) {
  const char* name =
      type < hwmon_max && attribute < 32 ? kTypes[type].attributes[attribute] : nullptr;
  if (!name ||
      (type == hwmon_chip && (attribute == hwmon_chip_register_tz || attribute == hwmon_chip_pec)))
    return "";
  if (type == hwmon_chip) return name;
  const bool counts_from_zero = type == hwmon_in || type == hwmon_intrusion;
  const std::string stem = kTypes[type].stem + std::to_string(channel + !counts_from_zero);
  return type == hwmon_pwm && attribute == hwmon_pwm_input ? stem : stem + "_" + name;
}

int add_attribute(device* dev, const hwmon_ops& ops, hwmon_sensor_types type, u32 attribute,
                  int channel) {
  const std::string name = file_name(type, attribute, channel);
  const umode_t mode =
      name.empty() ? 0 : ops.is_visible(dev_get_drvdata(dev), type, attribute, channel);
  if (!mode) return 0;
  const bool is_label = name.ends_with("_label");
  if ((mode & 0444 && !(is_label ? ops.read_string != nullptr : ops.read != nullptr)) ||
      (mode & 0222 && !ops.write))
    return -EINVAL;
  const auto show = [=, &ops]() -> Shown {
    const char* label = nullptr;
    long value = 0;
    const int error = is_label ? ops.read_string(dev, type, attribute, channel, &label)
                               : ops.read(dev, type, attribute, channel, &value);
    return {error, is_label ? Shown(label) : Shown(value)};
  };
  const auto store = [=, &ops](const std::string& text) {
    return parse_and_set(text, [&](long long value) {
      return std::min(ops.write(dev, type, attribute, channel, value), 0);
    });
  };
  add_file(dev->kobj, name, show, store);
  dev->kobj.sd->find(name)->mode = S_IFREG | mode;
  return 0;
}

int add_channels(device* dev, const hwmon_chip_info& chip) {
  for (const hwmon_channel_info* const* info = chip.info; *info; ++info) {
    for (int channel = 0; (*info)->config[channel]; ++channel) {
      for (u32 rest = (*info)->config[channel]; rest; rest &= rest - 1) {
        if (const int error = add_attribute(dev, *chip.ops, (*info)->type, __ffs(rest), channel))
          return error;
      }
    }
  }
  return 0;
}

// Codes from `first` to `last` give voltages that fall in equal steps.
constexpr struct {
  u8 vrm, mask, first, last;
  int microvolts, step;
} kVoltageCodes[] = {
    {82, 0x1f, 0, 15, 2'050'000, 50'000},   {82, 0x1f, 16, 30, 3'500'000, 100'000},
    {84, 0x0f, 0, 15, 2'050'000, 50'000},   {85, 0x1f, 0, 4, 1'250'000, 50'000},
    {85, 0x1f, 5, 15, 1'800'000, 50'000},   {85, 0x1f, 16, 20, 1'275'000, 50'000},
    {85, 0x1f, 21, 31, 1'825'000, 50'000},  {90, 0x1f, 0, 30, 1'850'000, 25'000},
    {91, 0x1f, 0, 30, 1'850'000, 25'000},   {100, 0x3f, 0, 10, 1'087'500, 25'000},
    {100, 0x3f, 11, 30, 1'587'500, 25'000}, {100, 0x3f, 32, 41, 1'075'000, 25'000},
    {100, 0x3f, 42, 62, 1'600'000, 25'000}, {110, 0xff, 2, 178, 1'600'000, 6'250},
    {24, 0x1f, 0, 31, 1'550'000, 25'000},   {25, 0x3f, 0, 31, 1'550'000, 25'000},
    {25, 0x3f, 32, 63, 762'500, 12'500},    {26, 0x7f, 0, 123, 1'550'000, 12'500},
    {17, 0x1f, 0, 15, 1'750'000, 50'000},   {17, 0x1f, 16, 31, 975'000, 25'000},
    {13, 0x3f, 0, 63, 1'708'000, 16'000},   {14, 0x7f, 0, 119, 1'500'000, 12'500},
};

}  // namespace

void init_hwmon() { class_register(&kHwmonClass); }

device* hwmon_device_register_with_info(device* parent, const char* name, void* data,
                                        const hwmon_chip_info* chip,
                                        const attribute_group** groups) {
  if (chip && (!parent || !name || !chip->ops || !chip->ops->is_visible || !chip->info))
    return error_pointer(-EINVAL);
  if (name && (!*name || std::ranges::any_of(std::string_view(name), hwmon_is_bad_char)))
    dev_warn(parent, "hwmon: '%s' is not a valid name\n", name);
  device* dev = device_create_with_groups(&kHwmonClass, parent, 0, data, groups, "hwmon%d",
                                          free_number(kHwmonClass, "hwmon"));
  if (IS_ERR(dev)) return dev;
  dev->of_node = dev_of_node(parent);
  if (name) add_file(dev->kobj, "name", [text = std::string(name)] { return text; }, nullptr);
  if (const char* label = nullptr; !of_property_read_string(dev->of_node, "label", &label))
    add_file(dev->kobj, "label", [label] { return label; }, nullptr);
  note_registered(dev, "a hwmon device", parent);
  const int error = chip ? add_channels(dev, *chip) : 0;
  if (!error) return dev;
  hwmon_device_unregister(dev);
  return error_pointer(error);
}

device* devm_hwmon_device_register_with_info(device* parent, const char* name, void* data,
                                             const hwmon_chip_info* chip,
                                             const attribute_group** groups) {
  return manage_pointer<hwmon_device_unregister>(
      parent, hwmon_device_register_with_info(parent, name, data, chip, groups));
}

void hwmon_device_unregister(device* dev) {
  notify(event::Released{dev});
  device_unregister(dev);
}

int hwmon_notify_event(device* dev, hwmon_sensor_types type, u32 attribute, int channel) {
  const std::string name = file_name(type, attribute, channel);
  if (name.empty()) return -EINVAL;
  sysfs_notify(&dev->kobj, nullptr, name.c_str());
  return kobject_uevent(&dev->kobj, KOBJ_CHANGE);
}

char* devm_hwmon_sanitize_name(device* dev, const char* name) {
  char* copy = devm_kstrdup(dev, name, GFP_KERNEL);
  if (!copy) return error_pointer(-ENOMEM);
  std::replace_if(copy, copy + std::strlen(copy), hwmon_is_bad_char, '_');
  return copy;
}

int vid_from_reg(int code, u8 vrm) {
  for (const auto& run : kVoltageCodes) {
    const int masked = code & run.mask;
    if (run.vrm == vrm && masked >= run.first && masked <= run.last)
      return (run.microvolts - (masked - run.first) * run.step + 500) / 1000;
  }
  return 0;
}

}  // namespace drydock
