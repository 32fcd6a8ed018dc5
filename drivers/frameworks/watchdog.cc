#include "linux/watchdog.h"

#include <algorithm>
#include <list>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "kernel/sched/scheduler.h"
#include "linux/miscdevice.h"
#include "linux/property.h"
#include "linux/reboot.h"
#include "linux/uaccess.h"

namespace drydock {

// An entry lasts for as long as its driver or an open file holds it.
struct watchdog_core_data {
  delayed_work helper;   // Pings that the kernel owes the hardware.
  watchdog_device* wdd;  // Null once it is unregistered.
  device* dev;
  mutex lock;
  Time last_user_ping;
  Time last_hardware_ping;
  module* held;  // While it is open, or was left running.
  int holders = 1;
  bool is_open;
  bool may_stop;
  bool was_pinged;
};

namespace {

using Core = watchdog_core_data;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr unsigned kMostWatchdogs = 32;

std::list<Core> cores;
dev_t first_number;

void help_in(Core& core, Time delay) {
  mod_delayed_work(system_wq, &core.helper, nsecs_to_jiffies(std::max(delay, Time()).count()));
}

// The last ping of all is timed so that the hardware resets when the user's timeout is up.
void plan_help(Core& core) {
  const watchdog_device& wdd = *core.wdd;
  const Time timeout = seconds(wdd.timeout);
  const Time heartbeat = wdd.max_hw_heartbeat_ms
                             ? std::min<Time>(timeout, milliseconds(wdd.max_hw_heartbeat_ms))
                             : timeout;
  const Time until_last = core.last_user_ping + timeout - heartbeat - now();
  if (watchdog_active(&wdd) ? until_last >= Time(TICK_NSEC)
                            : watchdog_hw_running(&wdd) && wdd.timeout) {
    help_in(core, watchdog_active(&wdd) ? std::min(heartbeat / 2, until_last) : heartbeat / 2);
  } else {
    cancel_delayed_work(&core.helper);
  }
}

int ping_hardware(Core& core) {
  watchdog_device& wdd = *core.wdd;
  if (const Time wait = core.last_hardware_ping + milliseconds(wdd.min_hw_heartbeat_ms) - now();
      wait > Time()) {
    help_in(core, wait + Time(TICK_NSEC));
    return 0;
  }
  core.last_hardware_ping = now();
  const int error = (wdd.ops->ping ? wdd.ops->ping : wdd.ops->start)(&wdd);
  plan_help(core);
  return error;
}

void help(work_struct* work) {
  Core& core = *container_of(work, Core, helper.work);
  const MutexLock lock(core.lock);
  if (core.wdd && watchdog_hw_running(core.wdd)) ping_hardware(core);
}

int ping(Core& core) {
  if (!watchdog_hw_running(core.wdd)) return 0;
  core.was_pinged = true;
  core.last_user_ping = now();
  return ping_hardware(core);
}

int start(Core& core) {
  watchdog_device& wdd = *core.wdd;
  if (watchdog_active(&wdd)) return 0;
  core.last_user_ping = core.last_hardware_ping = now();
  if (const int error =
          (watchdog_hw_running(&wdd) && wdd.ops->ping ? wdd.ops->ping : wdd.ops->start)(&wdd))
    return error;
  wdd.status |= BIT(WDOG_ACTIVE) | BIT(WDOG_HW_RUNNING);
  plan_help(core);
  return 0;
}

int stop(Core& core) {
  watchdog_device& wdd = *core.wdd;
  if (!watchdog_active(&wdd)) return 0;
  if (test_bit(WDOG_NO_WAY_OUT, &wdd.status)) return -EBUSY;
  assign_bit(WDOG_HW_RUNNING, &wdd.status, !wdd.ops->stop);
  const int error = wdd.ops->stop ? wdd.ops->stop(&wdd) : 0;
  assign_bit(WDOG_ACTIVE, &wdd.status, error);
  if (error) set_bit(WDOG_HW_RUNNING, &wdd.status);
  plan_help(core);
  return error;
}

int set_timeout(Core& core, unsigned wanted) {
  watchdog_device& wdd = *core.wdd;
  if (!(wdd.info->options & WDIOF_SETTIMEOUT)) return -EOPNOTSUPP;
  if (watchdog_timeout_invalid(&wdd, wanted)) return -EINVAL;
  if (wdd.ops->set_timeout) return wdd.ops->set_timeout(&wdd, wanted);
  wdd.timeout = wanted;
  if (wdd.pretimeout >= wanted) wdd.pretimeout = 0;
  return 0;
}

int set_pretimeout(watchdog_device& wdd, unsigned wanted) {
  if (!(wdd.info->options & WDIOF_PRETIMEOUT)) return -EOPNOTSUPP;
  if (wanted && wdd.timeout && wanted >= wdd.timeout) return -EINVAL;
  if (wdd.ops->set_pretimeout) return wdd.ops->set_pretimeout(&wdd, wanted);
  wdd.pretimeout = wanted;
  return 0;
}

unsigned status_of(Core& core) {
  const unsigned own =
      core.wdd->ops->status ? core.wdd->ops->status(core.wdd) : core.wdd->bootstatus;
  return own | (core.may_stop ? WDIOF_MAGICCLOSE : 0) |
         (std::exchange(core.was_pinged, false) ? WDIOF_KEEPALIVEPING : 0);
}

Core& core_of(const file* opened) { return *static_cast<Core*>(opened->private_data); }

void let_go(Core& core) {
  if (!--core.holders) cores.remove_if([&core](const Core& each) { return &each == &core; });
}

int begin_use(Core& core) {
  const MutexLock lock(core.lock);
  if (!core.wdd) return -ENODEV;
  if (const int error = core.is_open ? -EBUSY : start(core)) return error;
  if (!core.held) __module_get(core.held = core.wdd->ops->owner);
  core.is_open = true;
  return 0;
}

int open_node(inode* node, file* opening) {
  const int id = imajor(node) == MISC_MAJOR ? 0 : static_cast<int>(iminor(node));
  const auto core = std::ranges::find_if(
      cores, [id](const Core& each) { return each.wdd && each.wdd->id == id; });
  if (core == cores.end()) return -ENODEV;
  ++core->holders;
  if (const int error = begin_use(*core)) {
    let_go(*core);
    return error;
  }
  opening->private_data = &*core;
  return stream_open(node, opening);
}

void end_use(Core& core) {
  const MutexLock lock(core.lock);
  const bool asked = std::exchange(core.may_stop, false);
  if (core.wdd && watchdog_active(core.wdd) &&
      ((!asked && core.wdd->info->options & WDIOF_MAGICCLOSE) || stop(core))) {
    pr_crit("watchdog%d: watchdog did not stop!\n", core.wdd->id);
    ping(core);
  }
  if (!core.wdd || !watchdog_hw_running(core.wdd)) module_put(std::exchange(core.held, nullptr));
  core.is_open = false;
}

int release_node(inode* /*node*/, file* opened) {
  end_use(core_of(opened));
  let_go(core_of(opened));
  return 0;
}

ssize_t write_node(file* opened, const char* from, size_t size, loff_t* /*position*/) {
  Core& core = core_of(opened);
  if (!size) return 0;
  core.may_stop = false;
  for (size_t i = 0; i < size; ++i) {
    char byte = 0;
    if (copy_from_user(&byte, from + i, 1)) return -EFAULT;
    core.may_stop |= byte == 'V';
  }
  const MutexLock lock(core.lock);
  const int error = core.wdd ? ping(core) : -ENODEV;
  return error ? error : static_cast<ssize_t>(size);
}

long control(file* opened, unsigned command, unsigned long argument) {
  Core& core = core_of(opened);
  const MutexLock lock(core.lock);
  if (!core.wdd) return -ENODEV;
  watchdog_device& wdd = *core.wdd;
  if (const long result = wdd.ops->ioctl ? wdd.ops->ioctl(&wdd, command, argument) : -ENOIOCTLCMD;
      result != -ENOIOCTLCMD)
    return result;
  unsigned given = 0;
  int error = _IOC_DIR(command) & _IOC_WRITE || command == WDIOC_SETOPTIONS
                  ? take_from_user(given, argument)
                  : 0;
  if (error) return error;
  switch (command) {
    case WDIOC_GETSUPPORT: return give_to_user(argument, *wdd.info);
    case WDIOC_GETSTATUS: return give_to_user(argument, status_of(core));
    case WDIOC_GETBOOTSTATUS: return give_to_user(argument, wdd.bootstatus);
    case WDIOC_GETPRETIMEOUT: return give_to_user(argument, wdd.pretimeout);
    case WDIOC_SETPRETIMEOUT: return set_pretimeout(wdd, given);
    case WDIOC_KEEPALIVE: return wdd.info->options & WDIOF_KEEPALIVEPING ? ping(core) : -EOPNOTSUPP;
    case WDIOC_GETTIMELEFT:
      return wdd.ops->get_timeleft ? give_to_user(argument, wdd.ops->get_timeleft(&wdd))
                                   : -EOPNOTSUPP;
    case WDIOC_SETOPTIONS:
      if (given & WDIOS_DISABLECARD) error = stop(core);
      return given & WDIOS_ENABLECARD && !error ? start(core) : error;
    case WDIOC_SETTIMEOUT:
      if ((error = set_timeout(core, given)) || (error = ping(core))) return error;
      [[fallthrough]];
    case WDIOC_GETTIMEOUT: return wdd.timeout ? give_to_user(argument, wdd.timeout) : -EOPNOTSUPP;
    default: return -ENOTTY;
  }
}

const file_operations kNodeOps{.write = write_node,
                               .unlocked_ioctl = control,
                               .compat_ioctl = compat_ptr_ioctl,
                               .open = open_node,
                               .release = release_node};
miscdevice first_node{.minor = WATCHDOG_MINOR, .name = "watchdog", .fops = &kNodeOps};

const ClassFile<watchdog_device> kFiles[] = {
    {"identity",
     [](watchdog_device& wdd) -> Shown {
       return reinterpret_cast<const char*>(wdd.info->identity);
     }},
    {"state",
     [](watchdog_device& wdd) -> Shown { return watchdog_active(&wdd) ? "active" : "inactive"; }},
    {"bootstatus", [](watchdog_device& wdd) -> Shown { return wdd.bootstatus; }},
    {"timeout", [](watchdog_device& wdd) -> Shown { return wdd.timeout; }},
    {"pretimeout", [](watchdog_device& wdd) -> Shown { return wdd.pretimeout; }},
    {"nowayout",
     [](watchdog_device& wdd) -> Shown { return test_bit(WDOG_NO_WAY_OUT, &wdd.status); }},
};

template <bool kSuspends>
int for_sleep(device* dev) {
  auto* wdd = static_cast<watchdog_device*>(dev_get_drvdata(dev));
  if (!test_bit(WDOG_NO_PING_ON_SUSPEND, &wdd->status)) return 0;
  help(&wdd->wd_data->helper.work);
  if (kSuspends) cancel_delayed_work_sync(&wdd->wd_data->helper);
  return 0;
}

const dev_pm_ops kSleepOps{.suspend = for_sleep<true>, .resume = for_sleep<false>};
const class_ kWatchdogClass{.name = "watchdog", .pm = &kSleepOps};

int on_reboot(notifier_block* block, unsigned long /*action*/, void* /*command*/) {
  watchdog_device* wdd = container_of(block, watchdog_device, reboot_nb);
  return watchdog_hw_running(wdd) && wdd->ops->stop(wdd) ? NOTIFY_BAD : NOTIFY_DONE;
}

int on_restart(notifier_block* block, unsigned long mode, void* command) {
  watchdog_device* wdd = container_of(block, watchdog_device, restart_nb);
  return wdd->ops->restart(wdd, mode, command) ? NOTIFY_BAD : NOTIFY_DONE;
}

}  // namespace

void init_watchdogs() {
  class_register(&kWatchdogClass);
  first_number = MKDEV(register_chrdev(0, "watchdog", &kNodeOps), 0);
}

int watchdog_register_device(watchdog_device* wdd) {
  if (!wdd || !wdd->info || !wdd->ops || !wdd->ops->start ||
      (!wdd->ops->stop && !wdd->max_hw_heartbeat_ms))
    return -EINVAL;
  wdd->id = free_number(kWatchdogClass, "watchdog",
                        std::max(of_alias_get_id(dev_of_node(wdd->parent), "watchdog"), 0));
  if (wdd->id >= static_cast<int>(kMostWatchdogs)) return -ENOSPC;
  first_node.parent = wdd->parent;
  if (const int error = wdd->id ? 0 : misc_register(&first_node)) return error;
  device* dev = device_create_with_groups(&kWatchdogClass, wdd->parent, first_number + wdd->id, wdd,
                                          wdd->groups, "watchdog%d", wdd->id);
  if (IS_ERR(dev) && !wdd->id) misc_deregister(&first_node);
  if (IS_ERR(dev)) return PTR_ERR_OR_ZERO(dev);

  Core& core = *(wdd->wd_data = &cores.emplace_back(Core{.wdd = wdd, .dev = dev}));
  mutex_init(&core.lock);
  INIT_DELAYED_WORK(&core.helper, help);
  add_files(dev->kobj, *wdd, kFiles);
  note_registered(wdd, "a watchdog", wdd->parent);
  wdd->reboot_nb.notifier_call =
      test_bit(WDOG_STOP_ON_REBOOT, &wdd->status) && wdd->ops->stop ? on_reboot : nullptr;
  wdd->restart_nb.notifier_call = on_restart;
  if (wdd->reboot_nb.notifier_call) register_reboot_notifier(&wdd->reboot_nb);
  if (wdd->ops->restart) register_restart_handler(&wdd->restart_nb);
  if (watchdog_hw_running(wdd)) {
    __module_get(core.held = wdd->ops->owner);
    help_in(core, {});
  }
  return 0;
}

int devm_watchdog_register_device(device* dev, watchdog_device* wdd) {
  return manage_registration<watchdog_unregister_device>(dev, wdd, watchdog_register_device(wdd));
}

void watchdog_unregister_device(watchdog_device* wdd) {
  if (!wdd || !wdd->wd_data) return;
  Core& core = *wdd->wd_data;
  if (wdd->ops->restart) unregister_restart_handler(&wdd->restart_nb);
  if (wdd->reboot_nb.notifier_call) unregister_reboot_notifier(&wdd->reboot_nb);
  device_unregister(core.dev);
  if (!wdd->id) misc_deregister(&first_node);
  {
    const MutexLock lock(core.lock);
    if (test_bit(WDOG_STOP_ON_UNREGISTER, &wdd->status)) stop(core);
    if (!core.is_open) module_put(std::exchange(core.held, nullptr));
    core.wdd = nullptr;
    wdd->wd_data = nullptr;
  }
  cancel_delayed_work_sync(&core.helper);
  let_go(core);
  notify(event::Released{wdd});
}

bool watchdog_timeout_invalid(watchdog_device* wdd, unsigned wanted) {
  return wanted > UINT_MAX / MSEC_PER_SEC || wanted < wdd->min_timeout ||
         (!wdd->max_hw_heartbeat_ms && wdd->max_timeout && wanted > wdd->max_timeout);
}

int watchdog_init_timeout(watchdog_device* wdd, unsigned asked, device* dev) {
  u32 from_tree = 0;
  of_property_read_u32(dev_of_node(dev), "timeout-sec", &from_tree);
  for (const unsigned wanted : {asked, from_tree}) {
    if (!wanted || watchdog_timeout_invalid(wdd, wanted)) continue;
    wdd->timeout = wanted;
    return 0;
  }
  return asked || from_tree ? -EINVAL : 0;
}

void watchdog_notify_pretimeout(watchdog_device* wdd) {
  pr_alert("watchdog%d: pretimeout event\n", wdd->id);
}

}  // namespace drydock
