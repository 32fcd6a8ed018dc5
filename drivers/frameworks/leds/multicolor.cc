// What a multicolour LED adds to a plain one.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/leds/leds.h"
#include "linux/led-class-multicolor.h"

namespace drydock {
namespace {

std::span<mc_subled> colors_of(const led_classdev_mc& led) {
  return {led.subled_info, led.num_colors};
}

Shown list_colors(const led_classdev_mc& led, std::string (*describe)(const mc_subled&)) {
  std::string text;
  for (const mc_subled& color : colors_of(led)) text += (text.empty() ? "" : " ") + describe(color);
  return text;
}

int set_intensities(led_classdev_mc& led, const std::string& text) {
  unsigned intensities[LED_COLOR_ID_MAX];
  const char* rest = text.c_str();
  for (unsigned i = 0; i < led.num_colors; ++i) {
    int length = 0;
    if (linux_sscanf(rest, "%u%n", &intensities[i], &length) != 1) return -EINVAL;
    rest += length;
  }
  if (*rest) return -EINVAL;
  for (unsigned i = 0; i < led.num_colors; ++i) led.subled_info[i].intensity = intensities[i];
  led_set_brightness(&led.led_cdev, led.led_cdev.brightness);
  return 0;
}

const ClassFile<led_classdev_mc> kColorFiles[] = {
    {"multi_index",
     [](led_classdev_mc& led) {
       return list_colors(led, [](const mc_subled& color) -> std::string {
         return color_name(color.color_index);
       });
     }},
    {"multi_intensity",
     [](led_classdev_mc& led) {
       return list_colors(led,
                          [](const mc_subled& color) { return std::to_string(color.intensity); });
     },
     nullptr, set_intensities},
};

}  // namespace

int led_classdev_multicolor_register_ext(device* parent, led_classdev_mc* led,
                                         led_init_data* init) {
  if (!led || !led->num_colors || led->num_colors > LED_COLOR_ID_MAX) return -EINVAL;
  led->led_cdev.flags |= LED_MULTI_COLOR;
  const int error = led_classdev_register_ext(parent, &led->led_cdev, init);
  if (!error) add_files(led->led_cdev.dev->kobj, *led, kColorFiles);
  return error;
}

int devm_led_classdev_multicolor_register_ext(device* parent, led_classdev_mc* led,
                                              led_init_data* init) {
  return manage_registration<led_classdev_multicolor_unregister>(
      parent, led, led_classdev_multicolor_register_ext(parent, led, init));
}

void led_classdev_multicolor_unregister(led_classdev_mc* led) {
  if (led) led_classdev_unregister(&led->led_cdev);
}

int led_mc_calc_color_components(led_classdev_mc* led, led_brightness brightness) {
  const unsigned most = led->led_cdev.max_brightness;
  for (mc_subled& color : colors_of(*led))
    color.brightness = (u64{color.intensity} * brightness + most / 2) / most;
  return 0;
}

}  // namespace drydock
