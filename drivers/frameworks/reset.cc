#include "linux/reset.h"

#include <algorithm>
#include <list>
#include <vector>

#include "drivers/frameworks/class_files.h"
#include "kernel/core/entries.h"
#include "linux/reset-controller.h"

namespace drydock {
namespace {

struct ResetLine {
  reset_controller_dev* controller;  // Null once it has gone.
  module* owner;
  unsigned long number;
  bool shared;
  int users = 0;
  int deasserted = 0;
  bool was_pulsed = false;

  int call(int (*reset_control_ops::*slot)(reset_controller_dev*, unsigned long),
           int otherwise) const {
    return !controller              ? -ENODEV
           : controller->ops->*slot ? (controller->ops->*slot)(controller, number)
                                    : otherwise;
  }
};

LIST_HEAD(controllers);
std::list<ResetLine> lines;

}  // namespace

struct reset_control {
  std::vector<ResetLine*> lines;
};

namespace {

int add_line(reset_control& control, const device_node* node, int index, bool shared) {
  of_phandle_args specifier{};
  if (const int error =
          of_parse_phandle_with_args(node, "resets", "#reset-cells", index, &specifier))
    return error;
  of_node_put(specifier.np);
  for (reset_controller_dev& controller : entries<&reset_controller_dev::list>(controllers)) {
    if (controller.of_node != specifier.np) continue;
    const int number = controller.of_xlate ? controller.of_xlate(&controller, &specifier)
                       : specifier.args[0] < controller.nr_resets
                           ? static_cast<int>(specifier.args[0])
                           : -EINVAL;
    if (number < 0) return number;
    auto line = std::ranges::find_if(lines, [&](const ResetLine& each) {
      return each.controller == &controller && each.number == static_cast<unsigned>(number);
    });
    if (line == lines.end())
      line = lines.insert(line,
                          {&controller, controller.owner, static_cast<unsigned>(number), shared});
    if (WARN(line->users && !(shared && line->shared), "reset line %d is not shared, and is taken",
             number))
      return -EBUSY;
    ++line->users;
    __module_get(line->owner);
    control.lines.push_back(&*line);
    return 0;
  }
  return -EPROBE_DEFER;
}

int for_each_line(const reset_control* control, int (*action)(ResetLine&)) {
  if (!control) return 0;
  if (WARN(IS_ERR(control), "uses a reset line that is an error pointer")) return -EINVAL;
  int result = 0;
  for (size_t i = 0; i < control->lines.size() && !result; ++i) result = action(*control->lines[i]);
  return result;
}

}  // namespace

int reset_controller_register(reset_controller_dev* controller) {
  list_add(&controller->list, &controllers);
  note_registered(controller, "a reset controller", nullptr);
  return 0;
}

int devm_reset_controller_register(device* dev, reset_controller_dev* controller) {
  return manage_registration<reset_controller_unregister>(dev, controller,
                                                          reset_controller_register(controller));
}

void reset_controller_unregister(reset_controller_dev* controller) {
  list_del(&controller->list);
  for (ResetLine& line : lines) {
    if (line.controller == controller) line.controller = nullptr;
  }
  notify(event::Released{controller});
}

reset_control* __of_reset_control_get(device_node* node, const char* name, int index, bool shared,
                                      bool optional) {
  might_sleep();
  const bool all = !name && index < 0;
  const int first = all ? 0 : name ? of_property_match_string(node, "reset-names", name) : index;
  const int count = all ? of_count_phandle_with_args(node, "resets", "#reset-cells") : 1;
  auto* control = new reset_control;
  notify(event::Acquired{event::Acquired::kSupply, control, "a reset line"});
  int error = first < 0 || count < 0 ? -ENOENT : should_fail("an allocation") ? -ENOMEM : 0;
  for (int i = 0; i < count && !error; ++i) error = add_line(*control, node, first + i, shared);
  if (!error) return control;
  reset_control_put(control);
  return error_pointer(optional && error == -ENOENT ? 0 : error);
}

reset_control* __devm_reset_control_get(device* dev, const char* name, int index, bool shared,
                                        bool optional) {
  return manage_pointer<reset_control_put>(
      dev, __of_reset_control_get(dev->of_node, name, index, shared, optional));
}

void reset_control_put(reset_control* line) {
  if (IS_ERR_OR_NULL(line)) return;
  for (ResetLine* each : line->lines) {
    --each->users;
    module_put(each->owner);
  }
  lines.remove_if([](const ResetLine& each) { return !each.users; });
  notify(event::Released{line});
  delete line;
}

int reset_control_assert(reset_control* line) {
  return for_each_line(line, [](ResetLine& each) {
    if (!each.shared) return each.call(&reset_control_ops::assert, -ENOTSUPP);
    if (WARN(!each.deasserted, "asserts a shared reset line that nobody has deasserted"))
      return -EINVAL;
    return --each.deasserted ? 0 : each.call(&reset_control_ops::assert, 0);
  });
}

int reset_control_deassert(reset_control* line) {
  return for_each_line(line, [](ResetLine& each) {
    return each.shared && each.deasserted++ ? 0 : each.call(&reset_control_ops::deassert, 0);
  });
}

int reset_control_reset(reset_control* line) {
  return for_each_line(line, [](ResetLine& each) {
    return each.shared && std::exchange(each.was_pulsed, true)
               ? 0
               : each.call(&reset_control_ops::reset, -ENOTSUPP);
  });
}

int reset_control_status(reset_control* line) {
  return for_each_line(
      line, [](ResetLine& each) { return each.call(&reset_control_ops::status, -ENOTSUPP); });
}

int __device_reset(device* dev, bool optional) {
  reset_control* line = __of_reset_control_get(dev->of_node, nullptr, 0, false, optional);
  const int error = IS_ERR(line) ? PTR_ERR_OR_ZERO(line) : reset_control_reset(line);
  reset_control_put(line);
  return error;
}

int reset_control_rearm(reset_control* line) {
  return for_each_line(line, [](ResetLine& each) { return each.was_pulsed = false, 0; });
}

}  // namespace drydock
