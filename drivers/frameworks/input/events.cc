// /dev/input/eventN, where each reader has its own queue of events.
#include <algorithm>
#include <deque>
#include <list>

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "drivers/frameworks/input/input.h"
#include "kernel/sched/scheduler.h"
#include "linux/cdev.h"
#include "linux/poll.h"

namespace drydock {

struct input_node {
  struct Reader {
    input_node* node;  // Null once the device has gone.
    std::deque<struct input_event> queue;
    size_t complete = 0;  // How many of those a sync has followed.
  };

  input_dev* source;
  device* dev;
  std::vector<Reader*> readers;
  bool has_unsynced = false;
};

namespace {

using Reader = input_node::Reader;

using NarrowEvent = struct input_event;
struct WideEvent {
  u64 seconds, micros;
  u16 type, code;
  s32 value;
};

constexpr unsigned kInputMajor = 13;
constexpr unsigned kFirstMinor = 64;
constexpr size_t kLongestQueue = 64;

std::list<input_node> nodes;
DECLARE_WAIT_QUEUE_HEAD(events_came);

Reader& reader_of(const file* opened) { return *static_cast<Reader*>(opened->private_data); }

int open_events(inode* opened_node, file* opening) {
  const auto node = std::ranges::find(nodes, opened_node->i_rdev,
                                      [](const input_node& each) { return each.dev->devt; });
  if (node == nodes.end()) return -ENODEV;
  // It joins first, so that it gets what the device reports as it is opened.
  Reader* reader = node->readers.emplace_back(new Reader{&*node});
  if (const int error = add_reader(*node->source)) {
    std::erase(node->readers, reader);
    delete reader;
    return error;
  }
  opening->private_data = reader;
  return stream_open(opened_node, opening);
}

int release_events(inode* /*node*/, file* opened) {
  Reader* reader = &reader_of(opened);
  if (input_node* node = reader->node) {
    std::erase(node->readers, reader);
    remove_reader(*node->source);
  }
  delete reader;
  return 0;
}

template <class Event>
ssize_t read_events(file* opened, char* to, size_t size) {
  Reader& reader = reader_of(opened);
  if (size < sizeof(Event)) return size ? -EINVAL : 0;
  const auto ready = [&] { return reader.complete || !reader.node; };
  if (!ready() && opened->f_flags & O_NONBLOCK) return -EAGAIN;
  if (const int error = wait_interruptibly(events_came, ready)) return error;
  if (!reader.node) return -ENODEV;
  size_t done = 0;
  for (; reader.complete && done + sizeof(Event) <= size; done += sizeof(Event)) {
    const auto [seconds, micros, type, code, value] = reader.queue.front();
    const Event first{seconds, micros, type, code, value};
    reader.queue.pop_front();
    --reader.complete;
    if (copy_to_user(to + done, &first, sizeof(first))) return -EFAULT;
  }
  return static_cast<ssize_t>(done);
}

template <class Event>
ssize_t write_events(file* opened, const char* from, size_t size) {
  size_t done = 0;
  for (Event event{}; done + sizeof(event) <= size; done += sizeof(event)) {
    if (copy_from_user(&event, from + done, sizeof(event))) return -EFAULT;
    if (!reader_of(opened).node) return -ENODEV;
    input_event(reader_of(opened).node->source, event.type, event.code, event.value);
  }
  return done || !size ? static_cast<ssize_t>(done) : -EINVAL;
}

__poll_t poll_events(file* opened, poll_table* table) {
  poll_wait(opened, &events_came, table);
  const Reader& reader = reader_of(opened);
  return (reader.node ? EPOLLOUT | EPOLLWRNORM : EPOLLHUP | EPOLLERR) |
         (reader.complete ? EPOLLIN | EPOLLRDNORM : 0);
}

char* entry_of(const input_dev& dev, unsigned scan_code) {
  return static_cast<char*>(dev.keycode) + size_t{scan_code} * dev.keycodesize;
}

unsigned key_of(const input_dev& dev, unsigned scan_code) {
  unsigned key = 0;
  std::memcpy(&key, entry_of(dev, scan_code), dev.keycodesize);
  return key;
}

// A key that no scan code gives any more is let go of, since nothing else could do that.
void drop_if_unmapped(input_dev& dev, unsigned key) {
  for (unsigned scan_code = 0; scan_code < dev.keycodemax; ++scan_code) {
    if (key_of(dev, scan_code) == key) return;
  }
  if (key > KEY_MAX) return;
  input_report_key(&dev, key, 0);
  input_sync(&dev);
  clear_bit(key, dev.keybit);
}

int exchange_key(input_dev& dev, unsigned long argument, bool sets) {
  struct {
    unsigned scan_code, key;
  } pair{};
  if (const int error = take_from_user(pair, argument)) return error;
  if (pair.scan_code >= dev.keycodemax || dev.keycodesize > sizeof(pair.key)) return -EINVAL;
  const unsigned present = key_of(dev, pair.scan_code);
  if (!sets) {
    pair.key = present;
    return give_to_user(argument, pair);
  }
  if (pair.key > KEY_MAX || fls(pair.key) > static_cast<int>(8 * dev.keycodesize)) return -EINVAL;
  std::memcpy(entry_of(dev, pair.scan_code), &pair.key, dev.keycodesize);
  if (pair.key != KEY_RESERVED) set_bit(pair.key, dev.keybit);
  drop_if_unmapped(dev, present);
  return 0;
}

long control(file* opened, unsigned command, unsigned long argument) {
  if (!reader_of(opened).node) return -ENODEV;
  input_dev& dev = *reader_of(opened).node->source;
  switch (command) {
    case EVIOCGVERSION: return give_to_user(argument, int{EV_VERSION});
    case EVIOCGID: return give_to_user(argument, dev.id);
    case EVIOCGKEYCODE: return exchange_key(dev, argument, false);
    case EVIOCSKEYCODE: return exchange_key(dev, argument, true);
    default: break;
  }
  // The rest take a buffer of any size.
  const auto give = [=](const void* bytes, size_t size) -> long {
    size = std::min<size_t>(size, _IOC_SIZE(command));
    return give_to_user(argument, bytes, size) ? -EFAULT : static_cast<long>(size);
  };
  const unsigned request = command & ~_IOC(0, 0, 0, 0x3fff);
  if (request == EVIOCGNAME(0))
    return dev.name ? give(dev.name, std::strlen(dev.name) + 1) : -ENOENT;
  if (request == EVIOCGKEY(0)) return give(dev.key, sizeof(dev.key));
  if (const Codes codes = codes_of(dev, request - EVIOCGBIT(0, 0)); codes.count)
    return give(codes.supported, round_up(codes.count, caller_is_64_bit() ? 64 : 32) / 8);
  const unsigned axis = command - EVIOCGABS(0);
  return axis < ABS_CNT ? give_to_user(argument, dev.absinfo[axis]) : -EINVAL;
}

const file_operations kEventOps{
    .read =
        [](file* opened, char* to, size_t size, loff_t*) {
          return (caller_is_64_bit() ? read_events<WideEvent> : read_events<NarrowEvent>)(opened,
                                                                                          to, size);
        },
    .write =
        [](file* opened, const char* from, size_t size, loff_t*) {
          return (caller_is_64_bit() ? write_events<WideEvent>
                                     : write_events<NarrowEvent>)(opened, from, size);
        },
    .poll = poll_events,
    .unlocked_ioctl = control,
    .compat_ioctl = compat_ptr_ioctl,
    .open = open_events,
    .release = release_events};

}  // namespace

void init_input() {
  class_register(&kInputClass);
  register_chrdev(kInputMajor, "input", &kEventOps);
}

int add_node(input_dev& dev) {
  const int number = free_number(kInputClass, "event");
  device* added = device_create(&kInputClass, &dev.dev, MKDEV(kInputMajor, kFirstMinor + number),
                                nullptr, "event%d", number);
  if (!IS_ERR(added)) dev.node = &nodes.emplace_back(input_node{&dev, added});
  return PTR_ERR_OR_ZERO(added);
}

void remove_node(input_dev& dev) {
  input_node* node = std::exchange(dev.node, nullptr);
  device* gone = node->dev;
  for (Reader* reader : node->readers) reader->node = nullptr;
  size_t readers = node->readers.size();
  nodes.remove_if([node](const input_node& each) { return &each == node; });
  device_unregister(gone);
  while (readers--) remove_reader(dev);
  wake_up_all(&events_came);
}

void deliver(input_node& node, unsigned type, unsigned code, int value) {
  const bool is_sync = type == EV_SYN && code == SYN_REPORT;
  if (!std::exchange(node.has_unsynced, !is_sync) && is_sync) return;
  const auto micros = static_cast<u64>(now() / 1us);
  struct input_event event{static_cast<u32>(micros / USEC_PER_SEC),
                           static_cast<u32>(micros % USEC_PER_SEC), static_cast<u16>(type),
                           static_cast<u16>(code), value};
  for (Reader* reader : node.readers) {
    if (reader->queue.size() == kLongestQueue) {
      reader->queue = {{event.input_event_sec, event.input_event_usec, EV_SYN, SYN_DROPPED, 0}};
      reader->complete = 0;
    }
    reader->queue.push_back(event);
    if (is_sync) reader->complete = reader->queue.size();
  }
  if (is_sync) wake_up_all(&events_came);
}

}  // namespace drydock
