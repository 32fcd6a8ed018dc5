// Input devices: their life, and which of the events that they report are news.
#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "drivers/frameworks/input/input.h"
#include "kernel/sched/scheduler.h"
#include "linux/bitmap.h"

namespace drydock {
namespace {

constexpr int kRepeated = 2;
constexpr int kRepeatDelayMs = 250;
constexpr int kRepeatPeriodMs = 33;
constexpr unsigned kPollIntervalMs = 500;

unsigned devices_made;

// A move of less than the fuzz is taken for noise, and smoothed.
int smooth(const input_absinfo& axis, int value) {
  const long distance = std::abs(long{value} - axis.value);
  if (distance < axis.fuzz / 2) return axis.value;
  if (distance < axis.fuzz) return static_cast<int>((3L * axis.value + value) / 4);
  return distance < 2L * axis.fuzz ? static_cast<int>((long{axis.value} + value) / 2) : value;
}

bool is_news(input_dev& dev, unsigned type, unsigned code, int& value) {
  if (type == EV_SYN) return true;
  if (type == EV_REP)
    return code < REP_CNT && value >= 0 && std::exchange(dev.rep[code], value) != value;
  const Codes codes = codes_of(dev, type);
  if (code >= codes.count || !test_bit(code, codes.supported)) return false;
  if (type == EV_ABS) {
    value = smooth(dev.absinfo[code], value);
    return std::exchange(dev.absinfo[code].value, value) != value;
  }
  if (!codes.state || (type == EV_KEY && value == kRepeated)) return type != EV_REL || value;
  return __test_and_assign_bit(code, codes.state, value) != (value != 0) || type == EV_SND;
}

void repeat(timer_list* timer) {
  input_dev* dev = container_of(timer, input_dev, timer);
  input_event(dev, EV_KEY, dev->repeat_key, kRepeated);
  input_event(dev, EV_SYN, SYN_REPORT, 1);
  if (dev->rep[REP_PERIOD]) mod_timer(timer, jiffies + msecs_to_jiffies(dev->rep[REP_PERIOD]));
}

void time_repeats(input_dev& dev, unsigned key, bool down) {
  if (!down) del_timer(&dev.timer);
  if (!down || !test_bit(EV_REP, dev.evbit) || !dev.timer.function || !dev.rep[REP_DELAY]) return;
  dev.repeat_key = key;
  mod_timer(&dev.timer, jiffies + msecs_to_jiffies(dev.rep[REP_DELAY]));
}

void poll(work_struct* work) {
  input_dev* dev = container_of(work, input_dev, poll_work.work);
  dev->poll(dev);
  schedule_delayed_work(&dev->poll_work, msecs_to_jiffies(dev->poll_interval));
}

std::string hex(unsigned number, int width = 0) {
  char text[sizeof("ffffffff")];
  linux_snprintf(text, sizeof(text), "%0*x", width, number);
  return text;
}

// In the board's words of 32 bits, the highest first.
template <unsigned kType>
Shown show_codes(input_dev& dev) {
  const Codes codes = codes_of(dev, kType);
  std::string text;
  for (unsigned word = DIV_ROUND_UP(codes.count, 32); word--;) {
    const u32 bits = reinterpret_cast<const u32*>(codes.supported)[word];
    if (bits || !text.empty() || !word) text += hex(bits) + (word ? " " : "");
  }
  return text;
}

const ClassFile<input_dev> kFiles[] = {
    {"name", [](input_dev& dev) -> Shown { return dev.name; }},
    {"phys", [](input_dev& dev) -> Shown { return dev.phys; }},
    {"uniq", [](input_dev& dev) -> Shown { return dev.uniq; }},
    {"id/bustype", [](input_dev& dev) -> Shown { return hex(dev.id.bustype, 4); }},
    {"id/vendor", [](input_dev& dev) -> Shown { return hex(dev.id.vendor, 4); }},
    {"id/product", [](input_dev& dev) -> Shown { return hex(dev.id.product, 4); }},
    {"id/version", [](input_dev& dev) -> Shown { return hex(dev.id.version, 4); }},
    {"capabilities/ev", show_codes<EV_SYN>},
    {"capabilities/key", show_codes<EV_KEY>},
    {"capabilities/rel", show_codes<EV_REL>},
    {"capabilities/abs", show_codes<EV_ABS>},
    {"capabilities/sw", show_codes<EV_SW>},
};

void disconnect(input_dev* dev) {
  for (unsigned key = 0; key < KEY_CNT; ++key) {
    if (test_bit(key, dev->key)) input_report_key(dev, key, 0);
  }
  input_sync(dev);
  timer_delete_sync(&dev->timer);
  if (dev->node) remove_node(*dev);
  device_del(&dev->dev);
  notify(event::Released{dev});
}

struct ManagedMemory {
  input_dev* dev;
  bool operator==(const ManagedMemory&) const = default;
  void release() const { put_device(&dev->dev); }
};

struct ManagedRegistration {
  input_dev* dev;
  bool operator==(const ManagedRegistration&) const = default;
  void release() const { disconnect(dev); }
};

}  // namespace

const class_ kInputClass{.name = "input", .devnode = [](const device* dev, umode_t*) {
                           return kasprintf(GFP_KERNEL, "input/%s", dev_name(dev));
                         }};

Codes codes_of(input_dev& dev, unsigned type) {
  switch (type) {
    case EV_SYN: return {dev.evbit, EV_CNT};
    case EV_KEY: return {dev.keybit, KEY_CNT, dev.key};
    case EV_REL: return {dev.relbit, REL_CNT};
    case EV_ABS: return {dev.absbit, ABS_CNT};
    case EV_MSC: return {dev.mscbit, MSC_CNT};
    case EV_SW: return {dev.swbit, SW_CNT, dev.sw};
    case EV_LED: return {dev.ledbit, LED_CNT, dev.led};
    case EV_SND: return {dev.sndbit, SND_CNT, dev.snd};
    default: return {};
  }
}

int add_reader(input_dev& dev) {
  const MutexLock lock(dev.mutex);
  if (dev.users++) return 0;
  const int error = dev.open ? dev.open(&dev) : 0;
  if (error) --dev.users;
  if (!error && dev.poll) poll(&dev.poll_work.work);
  return error;
}

void remove_reader(input_dev& dev) {
  const MutexLock lock(dev.mutex);
  if (--dev.users) return;
  if (dev.poll) cancel_delayed_work_sync(&dev.poll_work);
  if (dev.close) dev.close(&dev);
}

input_dev* input_allocate_device() {
  auto* dev = allocate<input_dev>();
  if (!dev) return nullptr;
  device_initialize(&dev->dev);
  dev->dev.class_ = &kInputClass;
  dev->dev.release = [](device* gone) { kfree(to_input_dev(gone)); };
  mutex_init(&dev->mutex);
  spin_lock_init(&dev->event_lock);
  timer_setup(&dev->timer, nullptr, 0);
  if (!dev_set_name(&dev->dev, "input%u", devices_made++)) return dev;
  put_device(&dev->dev);
  return nullptr;
}

input_dev* devm_input_allocate_device(device* parent) {
  input_dev* dev = input_allocate_device();
  if (!dev || manage(parent, ManagedMemory{dev})) return nullptr;
  dev->dev.parent = parent;
  dev->devres_managed = true;
  return dev;
}

void input_free_device(input_dev* dev) {
  if (dev && dev->devres_managed) return release_managed(dev->dev.parent, ManagedMemory{dev});
  if (dev) put_device(&dev->dev);
}

int input_register_device(input_dev* dev) {
  set_bit(EV_SYN, dev->evbit);
  clear_bit(KEY_RESERVED, dev->keybit);
  if (!dev->rep[REP_DELAY] && !dev->rep[REP_PERIOD])
    input_enable_softrepeat(dev, kRepeatDelayMs, kRepeatPeriodMs);
  if (dev->poll && !dev->poll_interval) dev->poll_interval = kPollIntervalMs;
  if (const int error = device_add(&dev->dev)) return error;
  note_registered(dev, "an input device", dev->dev.parent);
  add_files(dev->dev.kobj, *dev, kFiles);
  if (const int error = add_node(*dev)) {
    disconnect(dev);
    return error;
  }
  return dev->devres_managed ? manage(dev->dev.parent, ManagedRegistration{dev}) : 0;
}

void input_unregister_device(input_dev* dev) {
  if (dev->devres_managed) return release_managed(dev->dev.parent, ManagedRegistration{dev});
  disconnect(dev);
  put_device(&dev->dev);
}

void input_set_capability(input_dev* dev, unsigned type, unsigned code) {
  const Codes codes = codes_of(*dev, type);
  if (type == EV_SYN || code >= codes.count) {
    pr_err("input: there is no code %u of type %u\n", code, type);
    return;
  }
  set_bit(code, codes.supported);
  set_bit(type, dev->evbit);
}

void input_set_abs_params(input_dev* dev, unsigned axis, int least, int most, int fuzz, int flat) {
  input_set_capability(dev, EV_ABS, axis);
  if (axis >= ABS_CNT) return;
  input_absinfo& info = dev->absinfo[axis];
  info = {info.value, least, most, fuzz, flat, info.resolution};
}

void input_enable_softrepeat(input_dev* dev, int delay_ms, int period_ms) {
  dev->timer.function = repeat;
  dev->rep[REP_DELAY] = delay_ms;
  dev->rep[REP_PERIOD] = period_ms;
}

int input_setup_polling(input_dev* dev, void (*function)(input_dev*)) {
  dev->poll = function;
  INIT_DELAYED_WORK(&dev->poll_work, poll);
  return 0;
}

void input_event(input_dev* dev, unsigned type, unsigned code, int value) {
  spend();
  const IrqsOff irqs_off;
  if (type >= EV_CNT || !test_bit(type, dev->evbit) || !is_news(*dev, type, code, value)) return;
  if (dev->event && (type == EV_LED || type == EV_SND || type == EV_REP || type == EV_MSC))
    dev->event(dev, type, code, value);
  if (!dev->node) return;
  if (type == EV_KEY && value != kRepeated) time_repeats(*dev, code, value);
  deliver(*dev->node, type, code, value);
}

}  // namespace drydock
