// Suspend to RAM. Devices go down in four phases, each from the last registered to the first, and
// come up in the opposite order.
#include <algorithm>
#include <span>

#include "kernel/core/cpu.h"
#include "kernel/irq/irq.h"
#include "kernel/model/model.h"
#include "kernel/time/time.h"
#include "linux/platform_device.h"
#include "linux/pm_runtime.h"

namespace drydock {
namespace {

LIST_HEAD(sleep_order);

using Devices = std::span<device* const>;
using Slot = int (*dev_pm_ops::*)(device*);

int call_platform_driver(platform_device* pdev, Slot slot) {
  const platform_driver& driver = *to_platform_driver(pdev->dev.driver);
  if (slot == &dev_pm_ops::suspend && driver.suspend)
    return driver.suspend(pdev, {PM_EVENT_SUSPEND});
  return slot == &dev_pm_ops::resume && driver.resume ? driver.resume(pdev) : 0;
}

int call(device* dev, Slot slot) {
  if (dev->bus == &platform_bus_type && dev->driver && !dev->driver->pm)
    return call_platform_driver(to_platform_device(dev), slot);
  auto* callback = pm_callback(*dev, slot);
  const int error = callback ? callback(dev) : 0;
  if (error < 0) dev_err(dev, "PM: %ps returned %d\n", callback, error);
  return std::min(error, 0);
}

// Takes the devices down, runs `deeper` if all went, and brings up those that did.
template <class Down, class Up>
int phase(Devices devices, Down down, Up up, const std::function<int()>& deeper) {
  size_t awake = devices.size();
  int error = 0;
  while (awake && !(error = down(devices[awake - 1]))) --awake;
  if (!error) error = deeper();
  std::ranges::for_each(devices.subspan(awake), up);
  return error;
}

int sleep_with_interrupts_off(Devices devices, Time longest) {
  bool woken = false;
  suspend_interrupts([&woken, sleeper = cpu.current] {
    woken = true;
    wake_up_process(sleeper);
  });
  const int error = phase(
      devices, [](device* dev) { return call(dev, &dev_pm_ops::suspend_noirq); },
      [](device* dev) { call(dev, &dev_pm_ops::resume_noirq); },
      [&] {
        const Time deadline = now() + longest;
        while (!woken && now() < deadline) {
          set_current_state(TASK_IDLE);
          schedule_until(deadline);
        }
        return 0;
      });
  resume_interrupts();
  return error;
}

int suspend_late(device* dev) {
  pm_runtime_disable(dev);
  const int error = call(dev, &dev_pm_ops::suspend_late);
  if (error) pm_runtime_enable(dev);
  return error;
}

void resume_early(device* dev) {
  call(dev, &dev_pm_ops::resume_early);
  pm_runtime_enable(dev);
}

// Holding a use keeps runtime PM from suspending the device behind its driver's back.
int prepare(device* dev) {
  pm_runtime_get_noresume(dev);
  const int error = call(dev, &dev_pm_ops::prepare);
  if (error) pm_runtime_put(dev);
  return error;
}

void complete(device* dev) {
  if (auto* callback = pm_callback(*dev, &dev_pm_ops::complete)) callback(dev);
  pm_runtime_put(dev);
}

}  // namespace

void add_to_sleep_order(device& dev) { list_add_tail(&dev.power.entry, &sleep_order); }

void remove_from_sleep_order(device& dev) { list_del_init(&dev.power.entry); }

int suspend_system(Time longest) {
  wait_for_device_probe();
  std::vector<device*> devices;
  device* each = nullptr;
  list_for_each_entry(each, &sleep_order, power.entry) devices.push_back(get_device(each));
  // Preparing goes the other way: parents first, so that no new child appears behind it.
  const std::vector<device*> reversed(devices.rbegin(), devices.rend());
  const int error = phase(reversed, prepare, complete, [&] {
    return phase(
        devices, [](device* dev) { return call(dev, &dev_pm_ops::suspend); },
        [](device* dev) { call(dev, &dev_pm_ops::resume); },
        [&] {
          return phase(devices, suspend_late, resume_early,
                       [&] { return sleep_with_interrupts_off(devices, longest); });
        });
  });
  std::ranges::for_each(devices, put_device);
  return error;
}

}  // namespace drydock
