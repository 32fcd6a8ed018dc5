#include "kernel/model/managed.h"
#include "kernel/model/model.h"
#include "kernel/sched/scheduler.h"
#include "linux/pm_runtime.h"

namespace drydock {
namespace {

enum Request : uint8_t { kNothing, kIdle, kSuspend, kAutosuspend, kResume };

int resume(device& dev, int flags);
int idle(device& dev, int flags);

int call(device& dev, int (*dev_pm_ops::*slot)(device*)) {
  auto* callback = pm_callback(dev, slot);
  return callback ? callback(&dev) : 0;
}

int request(device& dev, Request what, unsigned long delay = 0) {
  dev.power.request = what;
  mod_delayed_work(system_wq, &dev.power.work, delay);
  return 0;
}

bool in_transition(const device& dev) {
  return dev.power.runtime_status == RPM_RESUMING || dev.power.runtime_status == RPM_SUSPENDING;
}

void wait_for_transition(device& dev) {
  wait_until(dev.power.wait_queue, [&] { return !in_transition(dev); });
}

// Ends a transition, and keeps the parent's count of active children.
void settle(device& dev, rpm_status status, bool changed) {
  dev.power.runtime_status = status;
  wake_up_all(&dev.power.wait_queue);
  if (!changed || !dev.parent) return;
  atomic_add(status == RPM_ACTIVE ? 1 : -1, &dev.parent->power.child_count);
  if (status == RPM_SUSPENDED) idle(*dev.parent, RPM_ASYNC);
}

int check_may_suspend(const device& dev) {
  const dev_pm_info& power = dev.power;
  if (power.runtime_error) return -EINVAL;
  if (power.disable_depth) return -EACCES;
  if (atomic_read(&power.usage_count) || power.request == kResume) return -EAGAIN;
  if (!power.ignore_children && atomic_read(&power.child_count)) return -EBUSY;
  return power.runtime_status == RPM_SUSPENDED;
}

unsigned long autosuspend_jiffies_left(const dev_pm_info& power) {
  const Time left =
      Time(power.last_busy) + std::chrono::milliseconds(power.autosuspend_delay) - now();
  return power.use_autosuspend && left > 0ns ? nsecs_to_jiffies(left.count()) + 1 : 0;
}

int suspend(device& dev, int flags) {
  if (!(flags & RPM_ASYNC)) wait_for_transition(dev);
  if (const int result = check_may_suspend(dev)) return result;
  const bool automatic = flags & RPM_AUTO;
  if (const unsigned long delay = automatic ? autosuspend_jiffies_left(dev.power) : 0) {
    return request(dev, kAutosuspend, delay);
  }
  if (flags & RPM_ASYNC) return request(dev, automatic ? kAutosuspend : kSuspend);

  dev.power.request = kNothing;
  dev.power.runtime_status = RPM_SUSPENDING;
  const int error = call(dev, &dev_pm_ops::runtime_suspend);
  if (error != -EAGAIN && error != -EBUSY) dev.power.runtime_error = error;
  settle(dev, error ? RPM_ACTIVE : RPM_SUSPENDED, !error);
  // A driver that refuses and marks itself busy is asked again.
  if (error && !dev.power.runtime_error && automatic && autosuspend_jiffies_left(dev.power))
    return suspend(dev, flags);
  return error;
}

int idle(device& dev, int flags) {
  if (const int result = check_may_suspend(dev); result < 0) return result;
  if (dev.power.runtime_status != RPM_ACTIVE || dev.power.request == kSuspend) return -EAGAIN;
  if (flags & RPM_ASYNC) return request(dev, kIdle);
  const int veto = call(dev, &dev_pm_ops::runtime_idle);
  return veto ? veto : suspend(dev, RPM_AUTO);
}

int resume(device& dev, int flags) {
  dev_pm_info& power = dev.power;
  if (!(flags & RPM_ASYNC) && in_transition(dev)) wait_for_transition(dev);
  if (power.runtime_error) return -EINVAL;
  if (power.disable_depth)
    return power.runtime_status == RPM_ACTIVE && power.was_active ? 1 : -EACCES;
  if (power.request != kAutosuspend) power.request = kNothing;
  if (power.runtime_status == RPM_ACTIVE) return 1;
  if (power.runtime_status == RPM_RESUMING) return -EINPROGRESS;
  if (flags & RPM_ASYNC) return request(dev, kResume);

  power.runtime_status = RPM_RESUMING;
  device* parent = dev.parent;
  const bool needs_parent = parent && pm_runtime_enabled(parent) && !parent->power.ignore_children;
  int error = needs_parent && pm_runtime_get_sync(parent) < 0 ? -EBUSY : 0;
  if (!error) power.runtime_error = error = call(dev, &dev_pm_ops::runtime_resume);
  settle(dev, error ? RPM_SUSPENDED : RPM_ACTIVE, !error);
  if (needs_parent) pm_runtime_put(parent);
  if (!error) idle(dev, RPM_ASYNC);
  return error;
}

void serve_request(work_struct* work) {
  device& dev = *container_of(work, device, power.work.work);
  switch (std::exchange(dev.power.request, kNothing)) {
    case kIdle: idle(dev, 0); break;
    case kSuspend: suspend(dev, 0); break;
    case kAutosuspend: suspend(dev, RPM_AUTO); break;
    case kResume: resume(dev, 0); break;
    default: break;
  }
}

// Drops a use if `flags` asks for it, and goes on to `next` if none is left.
int put_then(int (*next)(device&, int), device& dev, int flags) {
  if (flags & RPM_GET_PUT) {
    if (WARN(!atomic_read(&dev.power.usage_count), "runtime PM usage count underflow"))
      return -EINVAL;
    if (atomic_dec_return(&dev.power.usage_count)) return 0;
  }
  return next(dev, flags);
}

// A negative delay holds the device up, as one more use would.
void change_autosuspend(device& dev, bool use, int delay) {
  const bool held = dev.power.use_autosuspend && dev.power.autosuspend_delay < 0;
  dev.power.use_autosuspend = use;
  dev.power.autosuspend_delay = delay;
  dev.power.request = dev.power.request == kAutosuspend ? kNothing : dev.power.request;
  if (use && delay < 0) {
    if (!held) pm_runtime_get_sync(&dev);
  } else {
    put_then(idle, dev, held ? RPM_GET_PUT : 0);
  }
}

bool is_unused(const device& dev) {
  return atomic_read(&dev.power.usage_count) <= 1 &&
         (dev.power.ignore_children || !atomic_read(&dev.power.child_count));
}

struct ManagedEnable {
  device* dev;
  void release() const {
    pm_runtime_dont_use_autosuspend(dev);
    pm_runtime_disable(dev);
  }
};

}  // namespace

void init_runtime_pm(device& dev) {
  dev.power = {.runtime_status = RPM_SUSPENDED, .disable_depth = 1};
  INIT_LIST_HEAD(&dev.power.entry);
  INIT_DELAYED_WORK(&dev.power.work, serve_request);
  init_waitqueue_head(&dev.power.wait_queue);
}

void stop_runtime_pm(device& dev) {
  pm_runtime_disable(&dev);
  pm_runtime_set_suspended(&dev);
}

int __pm_runtime_resume(device* dev, int flags) {
  if (flags & RPM_GET_PUT) pm_runtime_get_noresume(dev);
  might_sleep_if(!(flags & RPM_ASYNC) && !dev->power.irq_safe &&
                 dev->power.runtime_status != RPM_ACTIVE);
  return resume(*dev, flags);
}

int __pm_runtime_suspend(device* dev, int flags) { return put_then(suspend, *dev, flags); }

int __pm_runtime_idle(device* dev, int flags) { return put_then(idle, *dev, flags); }

int pm_runtime_resume_and_get(device* dev) {
  const int result = pm_runtime_get_sync(dev);
  if (result >= 0) return 0;
  pm_runtime_put_noidle(dev);
  return result;
}

void pm_runtime_enable(device* dev) {
  if (!dev->power.disable_depth) return dev_warn(dev, "Unbalanced pm_runtime_enable!\n");
  if (--dev->power.disable_depth == 0) dev->power.was_active = false;
}

void pm_runtime_disable(device* dev) {
  if (dev->power.request == kResume) resume(*dev, 0);
  if (dev->power.disable_depth++) return;
  dev->power.request = kNothing;
  cancel_delayed_work_sync(&dev->power.work);
  wait_for_transition(*dev);
  dev->power.was_active = dev->power.runtime_status == RPM_ACTIVE;
}

int devm_pm_runtime_enable(device* dev) {
  pm_runtime_enable(dev);
  return manage(dev, ManagedEnable{dev});
}

int __pm_runtime_set_status(device* dev, unsigned status) {
  if (pm_runtime_enabled(dev) && !dev->power.runtime_error) return -EAGAIN;
  const device* parent = dev->parent;
  if (status == RPM_ACTIVE && parent && pm_runtime_suspended(parent) &&
      !parent->power.ignore_children)
    return -EBUSY;
  dev->power.runtime_error = 0;
  settle(*dev, static_cast<rpm_status>(status), dev->power.runtime_status != status);
  return 0;
}

void __pm_runtime_use_autosuspend(device* dev, bool use) {
  change_autosuspend(*dev, use, dev->power.autosuspend_delay);
}

void pm_runtime_set_autosuspend_delay(device* dev, int ms) {
  change_autosuspend(*dev, dev->power.use_autosuspend, ms);
}

void pm_runtime_mark_last_busy(device* dev) { dev->power.last_busy = now().count(); }

int pm_runtime_force_suspend(device* dev) {
  pm_runtime_disable(dev);
  if (pm_runtime_status_suspended(dev)) return 0;
  if (const int error = call(*dev, &dev_pm_ops::runtime_suspend)) {
    pm_runtime_enable(dev);
    return error;
  }
  dev->power.needs_force_resume = !is_unused(*dev);
  // A device that will be resumed stays among its parent's active children.
  settle(*dev, RPM_SUSPENDED, !dev->power.needs_force_resume);
  return 0;
}

int pm_runtime_force_resume(device* dev) {
  int error = 0;
  if (std::exchange(dev->power.needs_force_resume, false)) {
    error = call(*dev, &dev_pm_ops::runtime_resume);
    settle(*dev, error ? RPM_SUSPENDED : RPM_ACTIVE, error);
    pm_runtime_mark_last_busy(dev);
  }
  pm_runtime_enable(dev);
  return error;
}

void pm_runtime_irq_safe(device* dev) {
  if (dev->parent) pm_runtime_get_sync(dev->parent);
  dev->power.irq_safe = true;
}

void pm_runtime_forbid(device* dev) {
  if (!std::exchange(dev->power.forbidden, true)) pm_runtime_get_sync(dev);
}

void pm_runtime_allow(device* dev) {
  if (std::exchange(dev->power.forbidden, false)) pm_runtime_put(dev);
}

int pm_runtime_get_if_active(device* dev) {
  if (!pm_runtime_enabled(dev)) return -EINVAL;
  if (pm_runtime_active(dev)) pm_runtime_get_noresume(dev);
  return pm_runtime_active(dev);
}

int pm_runtime_get_if_in_use(device* dev) {
  return pm_runtime_enabled(dev) && !atomic_read(&dev->power.usage_count)
             ? 0
             : pm_runtime_get_if_active(dev);
}

int devm_pm_runtime_set_active_enabled(device* dev) {
  const int error = pm_runtime_set_active(dev);
  return error ? error : devm_pm_runtime_enable(dev);
}

}  // namespace drydock
