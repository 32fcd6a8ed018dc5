// LEDs: their names, brightness and blinking.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "drivers/frameworks/leds/leds.h"
#include "kernel/sched/scheduler.h"

namespace drydock {
namespace {

constexpr unsigned long kDefaultBlinkMs = 500;

template <void (*kAction)(led_classdev*)>
int for_sleep(device* dev) {
  led_classdev* led = led_trigger_get_led(dev);
  if (led->flags & LED_CORE_SUSPENDRESUME) kAction(led);
  return 0;
}

const dev_pm_ops kSleepOps{.suspend = for_sleep<led_classdev_suspend>,
                           .resume = for_sleep<led_classdev_resume>};
const class_ kLedClass{.name = "leds", .pm = &kSleepOps};

led_brightness wanted(const led_classdev& led) {
  return static_cast<led_brightness>(led.flags & LED_SUSPENDED ? 0 : led.brightness);
}

void apply_from_task(work_struct* work) {
  led_classdev* led = container_of(work, led_classdev, set_brightness_work);
  const int error = led->brightness_set_blocking(led, wanted(*led));
  if (error < 0 && !(error == -ENODEV && led->flags & LED_HW_PLUGGABLE))
    dev_err(led->dev, "cannot set the brightness: %pe\n", ERR_PTR(error));
}

void apply(led_classdev& led) {
  if (led.brightness_set) return led.brightness_set(&led, wanted(led));
  if (led.brightness_set_blocking) schedule_work(&led.set_brightness_work);
}

void show(led_classdev& led, unsigned brightness) {
  led.brightness = std::min(brightness, led.max_brightness);
  if (!(led.flags & LED_SUSPENDED)) apply(led);
}

void toggle(timer_list* timer) {
  led_classdev& led = *container_of(timer, led_classdev, blink_timer);
  show(led, led.brightness ? 0 : led.blink_brightness);
  mod_timer(timer,
            jiffies + msecs_to_jiffies(led.brightness ? led.blink_delay_on : led.blink_delay_off));
}

void stop_blinking(led_classdev& led) {
  del_timer(&led.blink_timer);
  clear_bit(LED_BLINK_SW, &led.work_flags);
}

const ClassFile<led_classdev> kFiles[] = {
    {"brightness",
     [](led_classdev& led) -> Shown {
       const MutexLock lock(led.led_access);
       led_update_brightness(&led);
       return led.brightness;
     },
     [](led_classdev& led, long long brightness) {
       const MutexLock lock(led.led_access);
       if (led.flags & LED_SYSFS_DISABLE) return -EBUSY;
       if (brightness < 0) return -EINVAL;
       if (!brightness) led_trigger_remove(&led);
       led_set_brightness(&led, std::min<long long>(brightness, UINT_MAX));
       flush_work(&led.set_brightness_work);
       return 0;
     }},
    {"max_brightness", [](led_classdev& led) -> Shown { return led.max_brightness; }},
};

// Empty if there is nothing to make a name of.
std::string compose_name(const led_init_data& init) {
  const device_node* node = to_of_node(init.fwnode);
  const std::string prefix = init.devicename ? std::string(init.devicename) + ":" : "";
  const char* text = nullptr;
  if (!of_property_read_string(node, "label", &text)) return prefix + text;
  u32 number = LED_COLOR_ID_MAX;
  of_property_read_u32(node, "color", &number);
  std::string name = std::string(color_name(number)) + ":";
  if (!of_property_read_string(node, "function", &text)) {
    name += text;
    if (!of_property_read_u32(node, "function-enumerator", &number))
      name += "-" + std::to_string(number);
  }
  if (name != ":") return init.devname_mandatory ? prefix + name : name;
  if (init.default_label) return init.devicename ? prefix + init.default_label : "";
  return node ? node->name : "";
}

void read_properties(led_classdev& led, const device_node* node) {
  of_property_read_string(node, "linux,default-trigger", &led.default_trigger);
  of_property_read_u32(node, "max-brightness", &led.max_brightness);
  of_property_read_u32(node, "color", &led.color);
  if (of_property_present(node, "retain-state-shutdown")) led.flags |= LED_RETAIN_AT_SHUTDOWN;
}

struct ManagedLed {
  led_classdev* led;
  bool operator==(const ManagedLed&) const = default;
  void release() const { led_classdev_unregister(led); }
};

}  // namespace

void init_leds() {
  class_register(&kLedClass);
  register_built_in_triggers();
}

const char* color_name(unsigned color) {
  static constexpr const char* kNames[LED_COLOR_ID_MAX] = {
      "white",      "red", "green",  "blue",   "amber", "violet", "yellow", "ir",
      "multicolor", "rgb", "purple", "orange", "pink",  "cyan",   "lime"};
  return color < LED_COLOR_ID_MAX ? kNames[color] : "";
}

int led_classdev_register_ext(device* parent, led_classdev* led, led_init_data* init) {
  might_sleep();
  std::string name = init ? compose_name(*init) : led->name ? led->name : "";
  if (name.empty() || (init && init->devname_mandatory && !init->devicename)) return -EINVAL;
  if (init) read_properties(*led, to_of_node(init->fwnode));
  if (device* twin = class_find_device_by_name(&kLedClass, name.c_str())) {
    put_device(twin);
    if (led->flags & LED_REJECT_NAME_CONFLICT) return -EEXIST;
    name += "_" + std::to_string(free_number(kLedClass, (name + "_").c_str(), 1));
  }
  if (!led->max_brightness) led->max_brightness = LED_FULL;
  led->work_flags = 0;
  led->flags &= ~LED_UNREGISTERING;
  mutex_init(&led->led_access);
  timer_setup(&led->blink_timer, toggle, 0);
  INIT_WORK(&led->set_brightness_work, apply_from_task);
  led->dev = device_create_with_groups(&kLedClass, parent, 0, led, led->groups, "%s", name.c_str());
  if (IS_ERR(led->dev)) return PTR_ERR_OR_ZERO(led->dev);
  if (init) device_set_node(led->dev, init->fwnode);
  note_registered(led, "an LED", parent);
  list_add_tail(&led->node, &all_leds);
  led_update_brightness(led);
  add_files(led->dev->kobj, *led, kFiles);
  offer_triggers(*led);
  return 0;
}

int devm_led_classdev_register_ext(device* parent, led_classdev* led, led_init_data* init) {
  const int error = led_classdev_register_ext(parent, led, init);
  return error ? error : manage(parent, ManagedLed{led});
}

void led_classdev_unregister(led_classdev* led) {
  might_sleep();
  if (IS_ERR_OR_NULL(led->dev)) return;
  led_trigger_remove(led);
  led->flags |= LED_UNREGISTERING;
  stop_blinking(*led);
  if (!(led->flags & LED_RETAIN_AT_SHUTDOWN)) show(*led, LED_OFF);
  flush_work(&led->set_brightness_work);
  list_del(&led->node);
  device_unregister(std::exchange(led->dev, nullptr));
  notify(event::Released{led});
}

void devm_led_classdev_unregister(device* parent, led_classdev* led) {
  release_managed(parent, ManagedLed{led});
}

void led_classdev_suspend(led_classdev* led) {
  led->flags |= LED_SUSPENDED;
  apply(*led);
  flush_work(&led->set_brightness_work);
}

void led_classdev_resume(led_classdev* led) {
  led->flags &= ~LED_SUSPENDED;
  apply(*led);
  if (led->flash_resume) led->flash_resume(led);
}

led_default_state led_init_default_state_get(fwnode_handle* fwnode) {
  const char* state = "";
  fwnode_property_read_string(fwnode, "default-state", &state);
  return sysfs_streq(state, "keep") ? LEDS_DEFSTATE_KEEP
         : sysfs_streq(state, "on") ? LEDS_DEFSTATE_ON
                                    : LEDS_DEFSTATE_OFF;
}

void led_set_brightness(led_classdev* led, unsigned brightness) {
  if (brightness && test_bit(LED_BLINK_SW, &led->work_flags)) {
    led->blink_brightness = static_cast<int>(std::min(brightness, led->max_brightness));
    return;
  }
  stop_blinking(*led);
  show(*led, brightness);
}

int led_set_brightness_sync(led_classdev* led, unsigned brightness) {
  might_sleep();
  if (test_bit(LED_BLINK_SW, &led->work_flags)) return -EBUSY;
  if (!led->brightness_set_blocking) return -ENOTSUPP;
  led->brightness = std::min(brightness, led->max_brightness);
  return led->flags & LED_SUSPENDED ? 0 : led->brightness_set_blocking(led, wanted(*led));
}

int led_update_brightness(led_classdev* led) {
  if (!led->brightness_get) return 0;
  const int brightness = led->brightness_get(led);
  if (brightness >= 0) led->brightness = brightness;
  return std::min(brightness, 0);
}

void led_blink_set(led_classdev* led, unsigned long* on_ms, unsigned long* off_ms) {
  stop_blinking(*led);
  if (led->blink_set && !led->blink_set(led, on_ms, off_ms)) return;
  if (!*on_ms && !*off_ms) *on_ms = *off_ms = kDefaultBlinkMs;
  led->blink_delay_on = *on_ms;
  led->blink_delay_off = *off_ms;
  if (led->brightness) led->blink_brightness = static_cast<int>(led->brightness);
  if (!led->blink_brightness) led->blink_brightness = static_cast<int>(led->max_brightness);
  if (!*on_ms || !*off_ms) return show(*led, *on_ms ? led->blink_brightness : 0);
  set_bit(LED_BLINK_SW, &led->work_flags);
  mod_timer(&led->blink_timer, jiffies + 1);
}

}  // namespace drydock
