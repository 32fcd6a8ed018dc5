// /sys/class/gpio, through which a script can claim lines, and /sys/kernel/debug/gpio.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "drivers/frameworks/gpio/gpiolib.h"
#include "linux/debugfs.h"
#include "linux/gpio.h"

namespace drydock {
namespace {

const class_ kGpioClass{.name = "gpio"};

const ClassFile<gpio_desc> kLineFiles[] = {
    {"direction",
     [](gpio_desc& line) -> Shown {
       gpiod_get_direction(&line);
       return line.is_output ? "out" : "in";
     },
     nullptr,
     [](gpio_desc& line, const std::string& text) {
       if (text == "in") return gpiod_direction_input(&line);
       return text == "out" || text == "low" || text == "high"
                  ? gpiod_direction_output_raw(&line, text == "high")
                  : -EINVAL;
     }},
    {"value",
     [](gpio_desc& line) -> Shown {
       const int value = gpiod_get_value_cansleep(&line);
       return {value, value};
     },
     [](gpio_desc& line, long long value) {
       if (line.is_output) gpiod_set_value_cansleep(&line, value != 0);
       return line.is_output ? 0 : -EPERM;
     }},
    {"active_low", [](gpio_desc& line) -> Shown { return gpiod_is_active_low(&line); },
     [](gpio_desc& line, long long wanted) {
       if (gpiod_is_active_low(&line) != (wanted != 0)) gpiod_toggle_active_low(&line);
       return 0;
     }},
};

const ClassFile<gpio_chip> kChipFiles[] = {
    {"base", [](gpio_chip& gc) -> Shown { return gc.base; }},
    {"label", [](gpio_chip& gc) -> Shown { return gc.label; }},
    {"ngpio", [](gpio_chip& gc) -> Shown { return gc.ngpio; }},
};

gpio_desc* line_numbered(long long number) {
  return number >= 0 && number <= INT_MAX ? gpio_to_desc(number) : nullptr;
}

int export_line(const class_& cls, long long number) {
  gpio_desc* line = line_numbered(number);
  if (const int error = line ? claim(*line, "sysfs", 0, GPIOD_ASIS) : -EINVAL) return error;
  device* dev = device_create(&cls, line->owner->chip->parent, 0, line, "gpio%lld", number);
  if (IS_ERR(dev)) {
    gpiod_put(line);
    return PTR_ERR_OR_ZERO(dev);
  }
  line->exported = dev;
  add_files(dev->kobj, *line, kLineFiles);
  return 0;
}

int unexport(gpio_desc* line) {
  if (!line || !line->exported) return -EINVAL;
  device_unregister(std::exchange(line->exported, nullptr));
  gpiod_put(line);
  return 0;
}

const ClassFile<const class_> kClassFiles[] = {
    {"export", nullptr, export_line},
    {"unexport", nullptr,
     [](const class_&, long long number) { return unexport(line_numbered(number)); }},
};

int summary_show(seq_file* out, void* /*unused*/) {
  for (gpio_device& each : gpio_devices) {
    gpio_chip* gc = each.chip;
    if (!gc) continue;
    seq_printf(out, "GPIOs %d-%d, %s:\n", each.base, each.base + gc->ngpio - 1, gc->label);
    if (gc->dbg_show) gc->dbg_show(out, gc);
    for (gpio_desc& line : each.lines) {
      if (gc->dbg_show || !line.user) continue;
      seq_printf(out, " gpio-%-3d (%-20s) %-3s %s%s\n", desc_to_gpio(&line), line.user->c_str(),
                 line.is_output ? "out" : "in",
                 gpiod_get_raw_value_cansleep(&line) > 0 ? "hi" : "lo",
                 gpiod_is_active_low(&line) ? " ACTIVE LOW" : "");
    }
  }
  return 0;
}

const file_operations kSummaryOps{
    .llseek = seq_lseek,
    .read = seq_read,
    .open = [](inode*, file* opening) { return single_open(opening, summary_show, nullptr); },
    .release = single_release};

}  // namespace

void init_gpio() {
  class_register(&kGpioClass);
  add_files(directory_of(kGpioClass), kGpioClass, kClassFiles);
  debugfs_create_file("gpio", 0444, nullptr, nullptr, &kSummaryOps);
}

int publish(gpio_device& added) {
  device* dev = device_create(&kGpioClass, added.chip->parent, 0, &added, "gpiochip%d", added.base);
  if (IS_ERR(dev)) return PTR_ERR_OR_ZERO(dev);
  added.dev = dev;
  add_files(dev->kobj, *added.chip, kChipFiles);
  return 0;
}

void withdraw(gpio_device& removed) {
  for (gpio_desc& line : removed.lines) unexport(&line);
  if (removed.dev) device_unregister(std::exchange(removed.dev, nullptr));
}

}  // namespace drydock
