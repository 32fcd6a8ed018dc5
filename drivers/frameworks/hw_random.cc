#include "linux/hw_random.h"

#include "drivers/frameworks/class_files.h"
#include "drivers/frameworks/frameworks.h"
#include "kernel/core/entries.h"
#include "kernel/sched/scheduler.h"
#include "linux/miscdevice.h"
#include "linux/uaccess.h"

namespace drydock {
namespace {

constexpr size_t kBlock = 64;
constexpr unsigned short kBestQuality = 1024;

LIST_HEAD(generators);
DEFINE_MUTEX(generator_lock);
hwrng* chosen;

int choose(hwrng* rng) {
  if (rng == chosen) return 0;
  if (const int error = rng && rng->init ? rng->init(rng) : 0) return error;
  if (hwrng* old = std::exchange(chosen, rng); old && old->cleanup) old->cleanup(old);
  return 0;
}

hwrng* find(const char* name) {
  for (hwrng& each : entries<&hwrng::list>(generators)) {
    if (std::strcmp(each.name, name) == 0) return &each;
  }
  return nullptr;
}

int read_block(void* block, bool waits) {
  const MutexLock lock(generator_lock);
  if (!chosen) return -ENODEV;
  if (chosen->read) return std::min<int>(chosen->read(chosen, block, kBlock, waits), kBlock);
  return !chosen->data_present || chosen->data_present(chosen, waits)
             ? chosen->data_read(chosen, static_cast<u32*>(block))
             : 0;
}

ssize_t read_random(file* opened, char* to, size_t size, loff_t* /*position*/) {
  const bool waits = !(opened->f_flags & O_NONBLOCK);
  void* block = kmalloc(kBlock, GFP_KERNEL);
  int error = block ? 0 : -ENOMEM;
  size_t done = 0;
  while (done < size && !error) {
    const int got = read_block(block, waits);
    const size_t taken = std::min<size_t>(std::max(got, 0), size - done);
    if (!got && waits) schedule_timeout_interruptible(1);
    error = got < 0                                 ? got
            : copy_to_user(to + done, block, taken) ? -EFAULT
            : !got && !waits                        ? -EAGAIN
            : signal_pending(cpu.current)           ? -ERESTARTSYS
                                                    : 0;
    if (error != -EFAULT) done += taken;
  }
  kfree(block);
  return done ? static_cast<ssize_t>(done) : error;
}

const file_operations kNodeOps{.read = read_random};
miscdevice node{.minor = HWRNG_MINOR, .name = "hw_random", .fops = &kNodeOps, .nodename = "hwrng"};

const ClassFile<list_head> kFiles[] = {
    {"rng_available",
     [](list_head& all) -> Shown {
       std::string names;
       for (const hwrng& each : entries<&hwrng::list>(all)) names += each.name + std::string(" ");
       return names;
     }},
    {"rng_current", [](list_head&) -> Shown { return chosen ? chosen->name : "none"; }, nullptr,
     [](list_head&, const std::string& name) {
       const MutexLock lock(generator_lock);
       return find(name.c_str()) ? choose(find(name.c_str())) : -ENODEV;
     }},
};

}  // namespace

void init_hardware_random() {
  if (!misc_register(&node)) add_files(node.this_device->kobj, generators, kFiles);
}

int hwrng_register(hwrng* rng) {
  if (!rng->name || (!rng->read && !rng->data_read)) return -EINVAL;
  const MutexLock lock(generator_lock);
  if (find(rng->name)) return -EEXIST;
  if (should_fail("a registration")) return -ENOMEM;
  if (!rng->quality || rng->quality > kBestQuality) rng->quality = kBestQuality;
  if (const int error = !chosen || rng->quality > chosen->quality ? choose(rng) : 0) return error;
  list_add_tail(&rng->list, &generators);
  note_registered(rng, "a generator of random numbers", nullptr);
  return 0;
}

int devm_hwrng_register(device* dev, hwrng* rng) {
  return manage_registration<hwrng_unregister>(dev, rng, hwrng_register(rng));
}

void hwrng_unregister(hwrng* rng) {
  const MutexLock lock(generator_lock);
  list_del(&rng->list);
  notify(event::Released{rng});
  if (rng != chosen) return;
  choose(nullptr);
  for (hwrng& other : entries<&hwrng::list>(generators)) {
    if (!chosen || other.quality > chosen->quality) choose(&other);
  }
}

}  // namespace drydock
