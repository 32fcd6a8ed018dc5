// Real-time clocks: their time, their alarm and their files in /sys.
#include <algorithm>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "drivers/frameworks/rtc/rtc.h"

namespace drydock {
namespace {

constexpr unsigned kMostClocks = 16;

const class_ kRtcClass{.name = "rtc"};
dev_t first_number;

time64_t span_of(const rtc_device& rtc) {
  return static_cast<time64_t>(rtc.range_max - rtc.range_min) + 1;
}
time64_t first_time(const rtc_device& rtc) {
  return rtc.set_start_time ? rtc.start_secs : rtc.range_min;
}

// Moves a time, by whole turns of the hardware's counter, to the turn that starts at `first`.
time64_t fold(const rtc_device& rtc, time64_t seconds, time64_t first) {
  const time64_t span = span_of(rtc);
  return rtc.set_start_time && span > 1 ? first + ((seconds - first) % span + span) % span
                                        : seconds;
}

int to_hardware(const rtc_device& rtc, time64_t seconds, rtc_time& time) {
  rtc_time64_to_tm(fold(rtc, seconds, rtc.range_min), &time);
  return span_of(rtc) <= 1 ||
                 (seconds >= first_time(rtc) && seconds - first_time(rtc) < span_of(rtc))
             ? 0
             : -ERANGE;
}

int read_seconds(rtc_device& rtc, time64_t& seconds) {
  rtc_time time{};
  if (const int error = call(rtc, &rtc_class_ops::read_time, &time)) return error;
  if (const int error = rtc.set_start_time ? 0 : rtc_valid_tm(&time)) return error;
  seconds = fold(rtc, rtc_tm_to_time64(&time), first_time(rtc));
  return 0;
}

void ring(rtc_device& rtc) {
  rtc.aie_timer.enabled = false;
  rtc.irq_data = (rtc.irq_data + (1 << 8)) | RTC_IRQF | RTC_AF;
  wake_up_interruptible(&rtc.irq_queue);
}

// Brings the hardware into line with the alarm that is wanted, which rings if its time has come.
int update_alarm(rtc_device& rtc) {
  time64_t present = 0;
  int error = rtc.aie_timer.enabled ? read_seconds(rtc, present) : 0;
  if (rtc.aie_timer.enabled && !error && rtc.alarm_time <= present) ring(rtc);
  if (!rtc.aie_timer.enabled) {
    call(rtc, &rtc_class_ops::alarm_irq_enable, 0U);
    return 0;
  }
  rtc_wkalrm alarm{.enabled = 1};
  const time64_t furthest =
      rtc.alarm_offset_max ? present + static_cast<time64_t>(rtc.alarm_offset_max) : rtc.alarm_time;
  if (!error) error = to_hardware(rtc, std::min(rtc.alarm_time, furthest), alarm.time);
  if (!error) error = call(rtc, &rtc_class_ops::set_alarm, &alarm);
  if (error) rtc.aie_timer.enabled = false;
  return error;
}

void look_after_interrupt(work_struct* work) {
  rtc_device& rtc = *container_of(work, rtc_device, irqwork);
  const MutexLock lock(rtc.ops_lock);
  update_alarm(rtc);
  pm_relax(rtc.dev.parent);
}

int set_alarm(rtc_device& rtc, time64_t seconds, bool on) {
  const MutexLock lock(rtc.ops_lock);
  if (!test_bit(RTC_FEATURE_ALARM, rtc.features)) return -EINVAL;
  rtc.alarm_time =
      test_bit(RTC_FEATURE_ALARM_RES_MINUTE, rtc.features) ? seconds / 60 * 60 : seconds;
  rtc.aie_timer.enabled = on;
  return update_alarm(rtc);
}

template <bool kDate>
Shown show_time(rtc_device& rtc) {
  rtc_time time{};
  const int error = rtc_read_time(&rtc, &time);
  char text[32];
  if (kDate)
    linux_snprintf(text, sizeof(text), "%04d-%02d-%02d", time.tm_year + 1900, time.tm_mon + 1,
                   time.tm_mday);
  if (!kDate)
    linux_snprintf(text, sizeof(text), "%02d:%02d:%02d", time.tm_hour, time.tm_min, time.tm_sec);
  return {error, text};
}

// A time, or "+SECONDS" from now. One that has passed turns it off.
int store_alarm(rtc_device& rtc, const std::string& text) {
  rtc_time time{};
  if (const int error = rtc_read_time(&rtc, &time)) return error;
  const time64_t present = rtc_tm_to_time64(&time);
  return parse_and_set(text, [&](long long seconds) {
    if (text.starts_with('+')) seconds = present + std::min(seconds, RTC_TIMESTAMP_END_9999);
    return seconds > present && rtc.aie_timer.enabled ? -EBUSY
                                                      : set_alarm(rtc, seconds, seconds > present);
  });
}

const ClassFile<rtc_device> kFiles[] = {{"name",
                                         [](rtc_device& rtc) -> Shown {
                                           return std::string(dev_driver_string(rtc.dev.parent)) +
                                                  " " + dev_name(rtc.dev.parent);
                                         }},
                                        {"date", show_time<true>},
                                        {"time", show_time<false>},
                                        {"since_epoch", [](rtc_device& rtc) -> Shown {
                                           rtc_time time{};
                                           const int error = rtc_read_time(&rtc, &time);
                                           return {error, rtc_tm_to_time64(&time)};
                                         }}};

const ClassFile<rtc_device> kAlarmFile[] = {
    {"wakealarm",
     [](rtc_device& rtc) { return rtc.aie_timer.enabled ? Shown(rtc.alarm_time) : Shown(""); },
     nullptr, store_alarm}};

const ClassFile<rtc_device> kOffsetFile[] = {
    {"offset",
     [](rtc_device& rtc) -> Shown {
       long offset = 0;
       const int error = call_locked(rtc, &rtc_class_ops::read_offset, &offset);
       return {error, offset};
     },
     [](rtc_device& rtc, long long offset) {
       return call_locked(rtc, &rtc_class_ops::set_offset, static_cast<long>(offset));
     }}};

void put(rtc_device* rtc) {
  cancel_work_sync(&rtc->irqwork);
  put_device(&rtc->dev);
}

void unregister(rtc_device* rtc) {
  cdev_device_del(&rtc->char_dev, &rtc->dev);
  const MutexLock lock(rtc->ops_lock);
  rtc->ops = nullptr;
  wake_up_interruptible(&rtc->irq_queue);
}

// An alarm that was set before the driver came is kept.
void adopt_alarm(rtc_device& rtc) {
  const MutexLock lock(rtc.ops_lock);
  rtc_wkalrm alarm{};
  if (call(rtc, &rtc_class_ops::read_alarm, &alarm) || !alarm.enabled || rtc_valid_tm(&alarm.time))
    return;
  rtc.alarm_time = fold(rtc, rtc_tm_to_time64(&alarm.time), first_time(rtc));
  rtc.aie_timer.enabled = true;
}

}  // namespace

void init_rtc() {
  class_register(&kRtcClass);
  alloc_chrdev_region(&first_number, 0, kMostClocks, "rtc");
}

rtc_device* devm_rtc_allocate_device(device* parent) {
  auto* rtc = allocate<rtc_device>();
  if (!rtc) return error_pointer(-ENOMEM);
  device_initialize(&rtc->dev);
  rtc->dev.class_ = &kRtcClass;
  rtc->dev.parent = parent;
  rtc->dev.groups = rtc->groups;
  rtc->dev.release = [](device* gone) { kfree(to_rtc_device(gone)); };
  mutex_init(&rtc->ops_lock);
  init_waitqueue_head(&rtc->irq_queue);
  INIT_WORK(&rtc->irqwork, look_after_interrupt);
  set_bit(RTC_FEATURE_ALARM, rtc->features);
  // Drivers use the name before they register, by when another clock may have taken it.
  if (!dev_set_name(&rtc->dev, "rtc%d", rtc->id = free_number(kRtcClass, "rtc")))
    return manage_pointer<put>(parent, rtc);
  put(rtc);
  return error_pointer(-ENOMEM);
}

int __devm_rtc_register_device(module* owner, rtc_device* rtc) {
  if (!rtc->ops) return -EINVAL;
  rtc->owner = owner;
  rtc->id =
      free_number(kRtcClass, "rtc", std::max(of_alias_get_id(rtc->dev.parent->of_node, "rtc"), 0));
  if (const int error = dev_set_name(&rtc->dev, "rtc%d", rtc->id)) return error;
  if (!rtc->ops->set_alarm) clear_bit(RTC_FEATURE_ALARM, rtc->features);
  if (rtc->ops->set_offset) set_bit(RTC_FEATURE_CORRECTION, rtc->features);
  if (u32 year = 0; !device_property_read_u32(rtc->dev.parent, "start-year", &year)) {
    rtc->start_secs = mktime64(year, 1, 1, 0, 0, 0);
    rtc->set_start_time = true;
  }
  adopt_alarm(*rtc);
  rtc->dev.devt = rtc->id < static_cast<int>(kMostClocks) ? first_number + rtc->id : 0;
  cdev_init(&rtc->char_dev, &kRtcNodeOps);
  rtc->char_dev.owner = owner;
  if (const int error = cdev_device_add(&rtc->char_dev, &rtc->dev)) return error;
  add_files(rtc->dev.kobj, *rtc, kFiles);
  if (test_bit(RTC_FEATURE_ALARM, rtc->features) && device_can_wakeup(rtc->dev.parent))
    add_files(rtc->dev.kobj, *rtc, kAlarmFile);
  if (rtc->ops->set_offset) add_files(rtc->dev.kobj, *rtc, kOffsetFile);
  return manage_registration<unregister>(rtc->dev.parent, rtc, 0);
}

rtc_device* devm_rtc_device_register(device* parent, const char* /*name*/, const rtc_class_ops* ops,
                                     module* owner) {
  rtc_device* rtc = devm_rtc_allocate_device(parent);
  if (IS_ERR(rtc)) return rtc;
  rtc->ops = ops;
  const int error = __devm_rtc_register_device(owner, rtc);
  return error ? error_pointer(error) : rtc;
}

int rtc_add_group(rtc_device* rtc, const attribute_group* group) {
  const std::span slots = std::span(rtc->groups).first(std::size(rtc->groups) - 1);
  const auto unused = std::ranges::find(slots, nullptr);
  if (unused == slots.end()) return -ENOMEM;
  *unused = group;
  return 0;
}

int rtc_add_groups(rtc_device* rtc, const attribute_group** groups) {
  int error = groups ? 0 : -EINVAL;
  for (; !error && *groups; ++groups) error = rtc_add_group(rtc, *groups);
  return error;
}

int devm_rtc_nvmem_register(rtc_device* rtc, nvmem_config* config) {
  if (!config) return -ENODEV;
  config->dev = rtc->dev.parent;
  config->owner = rtc->owner;
  return PTR_ERR_OR_ZERO(devm_nvmem_register(rtc->dev.parent, config));
}

void rtc_update_irq(rtc_device* rtc, unsigned long /*count*/, unsigned long /*causes*/) {
  if (IS_ERR_OR_NULL(rtc)) return;
  pm_stay_awake(rtc->dev.parent);
  schedule_work(&rtc->irqwork);
}

rtc_device* rtc_class_open(const char* name) {
  device* dev = class_find_device_by_name(&kRtcClass, name);
  if (dev && try_module_get(to_rtc_device(dev)->owner)) return to_rtc_device(dev);
  put_device(dev);
  return nullptr;
}

void rtc_class_close(rtc_device* rtc) {
  module_put(rtc->owner);
  put_device(&rtc->dev);
}

int rtc_read_time(rtc_device* rtc, rtc_time* time) {
  const MutexLock lock(rtc->ops_lock);
  time64_t seconds = 0;
  const int error = read_seconds(*rtc, seconds);
  rtc_time64_to_tm(seconds, time);
  return error;
}

int rtc_set_time(rtc_device* rtc, rtc_time* time) {
  rtc_time folded{};
  int error = rtc_valid_tm(time);
  if (!error) error = to_hardware(*rtc, rtc_tm_to_time64(time), folded);
  const MutexLock lock(rtc->ops_lock);
  if (!error) error = call(*rtc, &rtc_class_ops::set_time, &folded);
  if (!error && rtc->aie_timer.enabled) update_alarm(*rtc);
  return error;
}

int rtc_read_alarm(rtc_device* rtc, rtc_wkalrm* alarm) {
  *alarm = {.enabled = rtc->aie_timer.enabled};
  rtc_time64_to_tm(rtc->alarm_time, &alarm->time);
  return test_bit(RTC_FEATURE_ALARM, rtc->features) ? 0 : -EINVAL;
}

int rtc_set_alarm(rtc_device* rtc, rtc_wkalrm* alarm) {
  const int error = rtc_valid_tm(&alarm->time);
  return error ? error : set_alarm(*rtc, rtc_tm_to_time64(&alarm->time), alarm->enabled);
}

int rtc_alarm_irq_enable(rtc_device* rtc, unsigned on) {
  return set_alarm(*rtc, rtc->alarm_time, on);
}

}  // namespace drydock
