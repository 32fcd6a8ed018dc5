// /dev/rtcN.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/rtc/rtc.h"

namespace drydock {
namespace {

rtc_device& rtc_of(const file* opened) {
  return *container_of(opened->f_inode->i_cdev, rtc_device, char_dev);
}

ssize_t read_interrupts(file* opened, char* to, size_t size, loff_t* /*position*/) {
  rtc_device& rtc = rtc_of(opened);
  if (size < sizeof(u32)) return -EINVAL;
  if (!rtc.irq_data && opened->f_flags & O_NONBLOCK) return -EAGAIN;
  if (const int error = wait_interruptibly(rtc.irq_queue, [&] { return rtc.irq_data || !rtc.ops; }))
    return error;
  if (!rtc.ops) return -ENODEV;
  const u64 news = std::exchange(rtc.irq_data, 0);
  const size_t width = caller_is_64_bit() && size >= sizeof(u64) ? sizeof(u64) : sizeof(u32);
  return copy_to_user(to, &news, width) ? -EFAULT : static_cast<ssize_t>(width);
}

template <class T>
int give(rtc_device& rtc, int (*get)(rtc_device*, T*), unsigned long argument) {
  T value{};
  const int error = get(&rtc, &value);
  return error ? error : give_to_user(argument, value);
}

template <class T>
int take(rtc_device& rtc, int (*set)(rtc_device*, T*), unsigned long argument) {
  T value{};
  const int error = take_from_user(value, argument);
  return error ? error : set(&rtc, &value);
}

int read_alarm_time(rtc_device* rtc, rtc_time* time) {
  rtc_wkalrm alarm{};
  const int error = rtc_read_alarm(rtc, &alarm);
  *time = alarm.time;
  return error;
}

// Only the time of day counts, and the alarm is left off.
int set_alarm_time(rtc_device* rtc, rtc_time* wanted) {
  constexpr time64_t kDay = 24L * 60 * 60;
  rtc_wkalrm alarm{};
  if (const int error = rtc_read_time(rtc, &alarm.time)) return error;
  const time64_t present = rtc_tm_to_time64(&alarm.time);
  alarm.time.tm_hour = wanted->tm_hour;
  alarm.time.tm_min = wanted->tm_min;
  alarm.time.tm_sec = wanted->tm_sec;
  if (const int error = rtc_valid_tm(&alarm.time)) return error;
  if (const time64_t today = rtc_tm_to_time64(&alarm.time); today < present)
    rtc_time64_to_tm(today + kDay, &alarm.time);
  return rtc_set_alarm(rtc, &alarm);
}

int exchange_correction(rtc_device& rtc, rtc_param& param, bool sets) {
  if (param.index) return -EINVAL;
  long offset = param.svalue;
  const int error = sets ? call_locked(rtc, &rtc_class_ops::set_offset, offset)
                         : call_locked(rtc, &rtc_class_ops::read_offset, &offset);
  param.svalue = offset;
  return error;
}

int exchange_parameter(rtc_device& rtc, unsigned long argument, bool sets) {
  rtc_param param{};
  int error = take_from_user(param, argument);
  if (error) return error;
  if (param.param == RTC_PARAM_FEATURES) {
    error = sets || param.index ? -EINVAL : 0;
    param.uvalue = rtc.features[0];
  } else if (param.param == RTC_PARAM_CORRECTION) {
    error = exchange_correction(rtc, param, sets);
  } else {
    error = call_locked(rtc, sets ? &rtc_class_ops::param_set : &rtc_class_ops::param_get, &param);
  }
  return error || sets ? error : give_to_user(argument, param);
}

long control(file* opened, unsigned command, unsigned long argument) {
  rtc_device& rtc = rtc_of(opened);
  switch (command) {
    case RTC_RD_TIME: return give(rtc, rtc_read_time, argument);
    case RTC_SET_TIME: return take(rtc, rtc_set_time, argument);
    case RTC_ALM_READ: return give(rtc, read_alarm_time, argument);
    case RTC_ALM_SET: return take(rtc, set_alarm_time, argument);
    case RTC_WKALM_RD: return give(rtc, rtc_read_alarm, argument);
    case RTC_WKALM_SET: return take(rtc, rtc_set_alarm, argument);
    case RTC_AIE_ON:
    case RTC_AIE_OFF: return rtc_alarm_irq_enable(&rtc, command == RTC_AIE_ON);
    case RTC_PARAM_GET:
    case RTC_PARAM_SET: return exchange_parameter(rtc, argument, command == RTC_PARAM_SET);
    default: break;
  }
  const int result = rtc.ops && rtc.ops->ioctl
                         ? call_locked(rtc, &rtc_class_ops::ioctl, command, argument)
                         : -ENOTTY;
  return result == -ENOIOCTLCMD ? -ENOTTY : result;
}

__poll_t poll_interrupts(file* opened, poll_table* table) {
  poll_wait(opened, &rtc_of(opened).irq_queue, table);
  return rtc_of(opened).irq_data ? EPOLLIN | EPOLLRDNORM : 0;
}

int open_node(inode* /*node*/, file* opening) {
  if (std::exchange(rtc_of(opening).is_open, true)) return -EBUSY;
  rtc_of(opening).irq_data = 0;
  return 0;
}

int release_node(inode* /*node*/, file* opened) {
  rtc_of(opened).is_open = false;
  return 0;
}

}  // namespace

const file_operations kRtcNodeOps{.read = read_interrupts,
                                  .poll = poll_interrupts,
                                  .unlocked_ioctl = control,
                                  .compat_ioctl = compat_ptr_ioctl,
                                  .open = open_node,
                                  .release = release_node};

}  // namespace drydock
