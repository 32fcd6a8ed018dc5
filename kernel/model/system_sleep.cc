// Suspend to RAM. Devices go down in four phases, each from the last registered to the first, and
// come up in the opposite order.
#include <algorithm>
#include <span>

#include "kernel/core/cpu.h"
#include "kernel/core/entries.h"
#include "kernel/irq/irq.h"
#include "kernel/model/model.h"
#include "kernel/time/time.h"
#include "linux/interrupt.h"
#include "linux/pm_runtime.h"
#include "linux/pm_wakeirq.h"
#include "linux/syscore_ops.h"

namespace drydock {
namespace {

LIST_HEAD(sleep_order);
LIST_HEAD(syscores);
task_struct* sleeper;  // The task that has suspended the system, until that is woken.

using Devices = std::span<device* const>;
using Slot = int (*dev_pm_ops::*)(device*);

int call(device* dev, Slot slot) {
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

int sleep_until_woken(Time longest) {
  const Time deadline = now() + longest;
  int error = 0;
  list_head* awake = syscores.prev;
  for (const IrqsOff irqs_off; awake != &syscores; awake = awake->prev) {
    const syscore& each = entry_of<&syscore::node>(awake);
    if (each.ops->suspend && (error = each.ops->suspend(each.data))) break;
  }
  while (!error && sleeper && now() < deadline) {
    set_current_state(TASK_IDLE);
    schedule_until(deadline);
  }
  for (const IrqsOff irqs_off; (awake = awake->next) != &syscores;) {
    const syscore& each = entry_of<&syscore::node>(awake);
    if (each.ops->resume) each.ops->resume(each.data);
  }
  return error;
}

void arm_wake_irqs(Devices devices, bool on) {
  for (const device* dev : devices) {
    if (dev->power.wake_irq && device_may_wakeup(dev)) irq_set_irq_wake(dev->power.wake_irq, on);
  }
}

int sleep_with_interrupts_off(Devices devices, Time longest) {
  sleeper = cpu.current;
  arm_wake_irqs(devices, true);
  suspend_interrupts(pm_system_wakeup);
  const int error = phase(
      devices, [](device* dev) { return call(dev, &dev_pm_ops::suspend_noirq); },
      [](device* dev) { call(dev, &dev_pm_ops::resume_noirq); },
      [=] { return sleep_until_woken(longest); });
  sleeper = nullptr;
  resume_interrupts();
  arm_wake_irqs(devices, false);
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

void register_syscore(syscore* syscore) { list_add_tail(&syscore->node, &syscores); }
void unregister_syscore(syscore* syscore) { list_del(&syscore->node); }

int dev_pm_set_wake_irq(device* dev, int irq) {
  if (irq < 0) return -EINVAL;
  if (WARN(dev->power.wake_irq, "%s has a wake interrupt already", dev_name(dev))) return -EEXIST;
  dev->power.wake_irq = irq;
  return 0;
}

void dev_pm_clear_wake_irq(device* dev) { dev->power.wake_irq = 0; }

void pm_system_wakeup() {
  if (sleeper) wake_up_process(std::exchange(sleeper, nullptr));
}

void pm_wakeup_dev_event(device* dev, unsigned /*ms*/, bool hard) {
  if (!dev || !device_may_wakeup(dev)) return;
  ++dev->power.wakeup_count;
  if (hard) pm_system_wakeup();
}

void pm_stay_awake(device* dev) {
  pm_wakeup_event(dev, 0);
  if (dev) dev->power.wakeup_active = device_may_wakeup(dev);
}

void pm_relax(device* dev) {
  if (dev) dev->power.wakeup_active = false;
}

void shut_down_devices() {
  while (!list_empty(&sleep_order)) {
    device* dev = list_last_entry(&sleep_order, device, power.entry);
    remove_from_sleep_order(*dev);
    auto* shutdown = !dev->driver         ? nullptr
                     : dev->bus->shutdown ? dev->bus->shutdown
                                          : dev->driver->shutdown;
    if (shutdown) shutdown(dev);
  }
  for (const IrqsOff irqs_off; const syscore& each : entries<&syscore::node>(syscores)) {
    if (each.ops->shutdown) each.ops->shutdown(each.data);
  }
}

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

int devm_pm_set_wake_irq(device* dev, int irq) {
  if (const int error = dev_pm_set_wake_irq(dev, irq)) return error;
  return devm_add_action_or_reset(
      dev, [](void* owner) { dev_pm_clear_wake_irq(static_cast<device*>(owner)); }, dev);
}

}  // namespace drydock
