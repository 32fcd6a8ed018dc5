// What the real-time clock's class and its node in /dev share.
#pragma once

#include "kernel/sched/scheduler.h"
#include "linux/rtc.h"

namespace drydock {

extern const file_operations kRtcNodeOps;

// The caller holds the lock.
template <class Operation, class... Arguments>
int call(rtc_device& rtc, Operation rtc_class_ops::* slot, Arguments... arguments) {
  return !rtc.ops         ? -ENODEV
         : rtc.ops->*slot ? (rtc.ops->*slot)(rtc.dev.parent, arguments...)
                          : -EINVAL;
}

template <class Operation, class... Arguments>
int call_locked(rtc_device& rtc, Operation rtc_class_ops::* slot, Arguments... arguments) {
  const MutexLock lock(rtc.ops_lock);
  return call(rtc, slot, arguments...);
}

}  // namespace drydock
