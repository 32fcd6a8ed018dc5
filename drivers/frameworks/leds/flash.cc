// What a flash LED adds to a plain one.
#include <algorithm>

#include "drivers/frameworks/class_files.h"
#include "linux/led-class-flash.h"

namespace drydock {
namespace {

using Flash = led_classdev_flash;

int adjust(Flash* flash, led_flash_setting& setting, u32 wanted, int (*apply)(Flash*, u32)) {
  const u64 above_least =
      std::clamp<u64>(u64{wanted} + setting.step / 2, setting.min, setting.max) - setting.min;
  setting.val =
      setting.min + (setting.step ? above_least / setting.step * setting.step : above_least);
  if (flash->led_cdev.flags & LED_SUSPENDED) return 0;
  return apply ? apply(flash, setting.val) : -EINVAL;
}

void restore_settings(led_classdev* led) {
  Flash* flash = lcdev_to_flcdev(led);
  if (flash->ops->flash_brightness_set)
    flash->ops->flash_brightness_set(flash, flash->brightness.val);
  if (flash->ops->timeout_set) flash->ops->timeout_set(flash, flash->timeout.val);
}

template <int (*kSet)(Flash*, u32)>
int set_from_file(Flash& flash, long long value) {
  return value < 0 || value > U32_MAX ? -EINVAL : kSet(&flash, value);
}

Shown list_faults(Flash& flash) {
  static constexpr const char* kNames[] = {
      "led-over-voltage",         "flash-timeout-exceeded",        "controller-over-temperature",
      "controller-short-circuit", "led-power-supply-over-current", "indicator-led-fault",
      "led-under-voltage",        "controller-under-voltage",      "led-over-temperature"};
  u32 faults = 0;
  const int error = flash.ops->fault_get(&flash, &faults);
  std::string text;
  for (size_t bit = 0; bit < std::size(kNames); ++bit) {
    if (faults >> bit & 1) text += std::string(kNames[bit]) + " ";
  }
  return {error, text};
}

const ClassFile<Flash> kStrobeFile[] = {
    {"flash_strobe",
     [](Flash& flash) -> Shown {
       bool on = false;
       const int error = flash.ops->strobe_get ? flash.ops->strobe_get(&flash, &on) : -EINVAL;
       return {error, on};
     },
     [](Flash& flash, long long on) {
       return on & ~1 ? -EINVAL : flash.ops->strobe_set(&flash, on);
     }}};

const ClassFile<Flash> kBrightnessFiles[] = {
    {"flash_brightness",
     [](Flash& flash) -> Shown {
       if (flash.ops->flash_brightness_get)
         flash.ops->flash_brightness_get(&flash, &flash.brightness.val);
       return flash.brightness.val;
     },
     set_from_file<led_set_flash_brightness>},
    {"max_flash_brightness", [](Flash& flash) -> Shown { return flash.brightness.max; }}};

const ClassFile<Flash> kTimeoutFiles[] = {
    {"flash_timeout", [](Flash& flash) -> Shown { return flash.timeout.val; },
     set_from_file<led_set_flash_timeout>},
    {"max_flash_timeout", [](Flash& flash) -> Shown { return flash.timeout.max; }}};

const ClassFile<Flash> kFaultFile[] = {{"flash_fault", list_faults}};

}  // namespace

int led_classdev_flash_register_ext(device* parent, Flash* flash, led_init_data* init) {
  if (!flash) return -EINVAL;
  led_classdev& led = flash->led_cdev;
  const bool flashes = led.flags & LED_DEV_CAP_FLASH;
  if (flashes && (!led.brightness_set_blocking || !flash->ops || !flash->ops->strobe_set))
    return -EINVAL;
  if (flashes) led.flash_resume = restore_settings;
  const int error = led_classdev_register_ext(parent, &led, init);
  if (error || !flashes) return error;
  add_files(led.dev->kobj, *flash, kStrobeFile);
  if (flash->ops->flash_brightness_set) add_files(led.dev->kobj, *flash, kBrightnessFiles);
  if (flash->ops->timeout_set) add_files(led.dev->kobj, *flash, kTimeoutFiles);
  if (flash->ops->fault_get) add_files(led.dev->kobj, *flash, kFaultFile);
  return 0;
}

int devm_led_classdev_flash_register_ext(device* parent, Flash* flash, led_init_data* init) {
  return manage_registration<led_classdev_flash_unregister>(
      parent, flash, led_classdev_flash_register_ext(parent, flash, init));
}

void led_classdev_flash_unregister(Flash* flash) {
  if (flash) led_classdev_unregister(&flash->led_cdev);
}

int led_set_flash_brightness(Flash* flash, u32 brightness) {
  return adjust(flash, flash->brightness, brightness, flash->ops->flash_brightness_set);
}

int led_set_flash_timeout(Flash* flash, u32 timeout) {
  return adjust(flash, flash->timeout, timeout, flash->ops->timeout_set);
}

}  // namespace drydock
