// Triggers, and the two that need no module: "timer" and "default-on".
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/leds/leds.h"
#include "kernel/core/cpu.h"
#include "kernel/core/entries.h"

namespace drydock {
namespace {

LIST_HEAD(triggers);

bool suits(const led_trigger& trigger, const led_classdev& led) {
  return !trigger.trigger_type || trigger.trigger_type == led.trigger_type;
}

led_trigger* find_trigger(const led_classdev& led, const char* name) {
  for (led_trigger& each : entries<&led_trigger::next_trig>(triggers)) {
    if (name && suits(each, led) && std::strcmp(each.name, name) == 0) return &each;
  }
  return nullptr;
}

void take_default(led_classdev& led) {
  led_trigger* trigger = led.trigger ? nullptr : find_trigger(led, led.default_trigger);
  if (!trigger) return;
  led.flags |= LED_INIT_DEFAULT_TRIGGER;
  led_trigger_set(&led, trigger);
}

Shown list_triggers(led_classdev& led) {
  std::string text = led.trigger ? "none" : "[none]";
  for (const led_trigger& each : entries<&led_trigger::next_trig>(triggers)) {
    if (!suits(each, led)) continue;
    text +=
        &each == led.trigger ? " [" + std::string(each.name) + "]" : " " + std::string(each.name);
  }
  return text;
}

int choose_trigger(led_classdev& led, const std::string& name) {
  led_trigger* trigger = find_trigger(led, name.c_str());
  return trigger || name == "none" ? led_trigger_set(&led, trigger) : -EINVAL;
}

const ClassFile<led_classdev> kTriggerFile[] = {
    {"trigger", list_triggers, nullptr, choose_trigger}};

int blink(led_classdev* led) {
  led_blink_set(led, &led->blink_delay_on, &led->blink_delay_off);
  return 0;
}

template <unsigned long led_classdev::* kDelay>
constexpr ClassFile<led_classdev> delay_file(const char* name) {
  return {name, [](led_classdev& led) -> Shown { return led.*kDelay; },
          [](led_classdev& led, long long ms) {
            if (ms < 0 || ms > INT_MAX) return -EINVAL;
            led.*kDelay = ms;
            return blink(&led);
          }};
}

constexpr ClassFile<led_classdev> kDelayFiles[] = {
    delay_file<&led_classdev::blink_delay_on>("delay_on"),
    delay_file<&led_classdev::blink_delay_off>("delay_off")};

led_trigger timer_trigger{.name = "timer",
                          .activate =
                              [](led_classdev* led) {
                                add_files(led->dev->kobj, *led, kDelayFiles);
                                return blink(led);
                              },
                          .deactivate =
                              [](led_classdev* led) {
                                for (const auto& file : kDelayFiles)
                                  sysfs_remove_link(&led->dev->kobj, file.name);
                                led->blink_delay_on = led->blink_delay_off = 0;
                              }};

led_trigger default_on_trigger{.name = "default-on", .activate = [](led_classdev* led) {
                                 led_set_brightness(led, led->max_brightness);
                                 return 0;
                               }};

}  // namespace

void register_built_in_triggers() {
  led_trigger_register(&timer_trigger);
  led_trigger_register(&default_on_trigger);
}

void offer_triggers(led_classdev& led) {
  add_files(led.dev->kobj, led, kTriggerFile);
  take_default(led);
}

int led_trigger_set(led_classdev* led, led_trigger* trigger) {
  might_sleep();
  if (const led_trigger* old = led->trigger) {
    list_del(&led->trig_list);
    device_remove_groups(led->dev, old->groups);
    if (old->deactivate) old->deactivate(led);
    led->trigger = nullptr;
    led->trigger_data = nullptr;
    led->flags &= ~LED_INIT_DEFAULT_TRIGGER;
    led_set_brightness(led, LED_OFF);
  }
  if (!trigger) return 0;
  flush_work(&led->set_brightness_work);
  led->trigger = trigger;
  list_add_tail(&led->trig_list, &trigger->led_cdevs);
  if (!trigger->activate) led_set_brightness(led, trigger->brightness);
  if (const int error = trigger->activate ? trigger->activate(led) : 0) {
    list_del(&led->trig_list);
    led->trigger = nullptr;
    return error;
  }
  const int error = device_add_groups(led->dev, trigger->groups);
  if (error) led_trigger_remove(led);
  return error;
}

int led_trigger_register(led_trigger* trigger) {
  might_sleep();
  for (const led_trigger& other : entries<&led_trigger::next_trig>(triggers)) {
    if (std::strcmp(other.name, trigger->name) == 0 &&
        (other.trigger_type == trigger->trigger_type || !other.trigger_type ||
         !trigger->trigger_type))
      return -EEXIST;
  }
  INIT_LIST_HEAD(&trigger->led_cdevs);
  list_add_tail(&trigger->next_trig, &triggers);
  note_registered(trigger, "an LED trigger", nullptr);
  for (led_classdev& led : entries<&led_classdev::node>(all_leds)) {
    if (find_trigger(led, led.default_trigger) == trigger) take_default(led);
  }
  return 0;
}

int devm_led_trigger_register(device* dev, led_trigger* trigger) {
  return manage_registration<led_trigger_unregister>(dev, trigger, led_trigger_register(trigger));
}

void led_trigger_unregister(led_trigger* trigger) {
  list_del_init(&trigger->next_trig);
  for (led_classdev& led : entries<&led_classdev::trig_list>(trigger->led_cdevs))
    led_trigger_remove(&led);
  notify(event::Released{trigger});
}

void led_trigger_register_simple(const char* name, led_trigger** trigger) {
  if (!(*trigger = allocate<led_trigger>())) return;
  (*trigger)->name = name;
  if (led_trigger_register(*trigger)) kfree(std::exchange(*trigger, nullptr));
}

void led_trigger_unregister_simple(led_trigger* trigger) {
  if (trigger) led_trigger_unregister(trigger);
  kfree(trigger);
}

void led_trigger_event(led_trigger* trigger, led_brightness brightness) {
  if (!trigger) return;
  trigger->brightness = brightness;
  for (led_classdev& led : entries<&led_classdev::trig_list>(trigger->led_cdevs))
    led_set_brightness(&led, brightness);
}

}  // namespace drydock
