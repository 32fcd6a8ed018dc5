#include "kernel/lib/format.h"
#include "kernel/model/managed.h"
#include "kernel/model/model.h"
#include "linux/devm-helpers.h"
#include "linux/slab.h"

namespace drydock {
namespace {

// The resource's own bytes follow, as well aligned as kmalloc()'s.
struct alignas(ARCH_KMALLOC_MINALIGN) Record {
  list_head node;
  dr_release_t release;
  size_t size;
};

Record* record_of(const void* res) { return static_cast<Record*>(const_cast<void*>(res)) - 1; }

void* allocate(dr_release_t release, size_t size, gfp_t gfp) {
  auto* record = static_cast<Record*>(kmalloc(size_add(sizeof(Record), size), gfp));
  if (!record) return nullptr;
  INIT_LIST_HEAD(&record->node);
  record->release = release;
  record->size = size;
  return record + 1;
}

void* take_out(device* dev, dr_release_t release, dr_match_t match, void* match_data) {
  void* res = devres_find(dev, release, match, match_data);
  if (res) list_del_init(&record_of(res)->node);
  return res;
}

// Memory goes with its record, so this only marks the kind.
void release_memory(device* /*dev*/, void* /*res*/) {}

struct Action {
  void (*action)(void*);
  void* data;
  bool operator==(const Action&) const = default;
  void release() const { action(data); }
};

}  // namespace

void* devres_alloc(dr_release_t release, size_t size, gfp_t gfp) {
  return allocate(release, size, gfp | __GFP_ZERO);
}

void devres_add(device* dev, void* res) { list_add(&record_of(res)->node, &dev->devres_head); }

void devres_free(void* res) {
  if (!res) return;
  BUG_ON(!list_empty(&record_of(res)->node));
  kfree(record_of(res));
}

void* devres_find(device* dev, dr_release_t release, dr_match_t match, void* match_data) {
  Record* record = nullptr;
  list_for_each_entry(record, &dev->devres_head, node) {
    if (record->release == release && (!match || match(dev, record + 1, match_data)))
      return record + 1;
  }
  return nullptr;
}

int devres_release(device* dev, dr_release_t release, dr_match_t match, void* match_data) {
  void* res = take_out(dev, release, match, match_data);
  if (!res) return -ENOENT;
  release(dev, res);
  devres_free(res);
  return 0;
}

int devres_destroy(device* dev, dr_release_t release, dr_match_t match, void* match_data) {
  void* res = take_out(dev, release, match, match_data);
  devres_free(res);
  return res ? 0 : -ENOENT;
}

void release_devres(device& dev) {
  while (!list_empty(&dev.devres_head)) {
    devres_release(&dev, list_first_entry(&dev.devres_head, Record, node)->release, nullptr,
                   nullptr);
  }
}

int devm_add_action(device* dev, void (*action)(void*), void* data) {
  void* res = devres_alloc(release_record<Action>, sizeof(Action), GFP_KERNEL);
  if (!res) return -ENOMEM;
  devres_add(dev, new (res) Action{action, data});
  return 0;
}

int devm_add_action_or_reset(device* dev, void (*action)(void*), void* data) {
  return manage(dev, Action{action, data});
}

void devm_release_action(device* dev, void (*action)(void*), void* data) {
  release_managed(dev, Action{action, data});
}

void devm_remove_action(device* dev, void (*action)(void*), void* data) {
  Action wanted{action, data};
  WARN(devres_destroy(dev, release_record<Action>, is_same_record<Action>, &wanted),
       "removes an action that %s does not have", dev_name(dev));
}

void* devm_kmalloc(device* dev, size_t size, gfp_t gfp) {
  if (!size) return ZERO_SIZE_PTR;
  void* memory = allocate(release_memory, size, gfp);
  if (memory) devres_add(dev, memory);
  return memory;
}

void* devm_krealloc(device* dev, void* memory, size_t size, gfp_t gfp) {
  void* moved = devm_kmalloc(dev, size, gfp);
  if (!moved || ZERO_OR_NULL_PTR(memory)) return moved;
  if (size) {
    std::memcpy(moved, memory, std::min(size, record_of(memory)->size));
    // It keeps its place in the order of release.
    list_move(&record_of(moved)->node, &record_of(memory)->node);
  }
  devm_kfree(dev, memory);
  return moved;
}

int devm_mutex_init(device* dev, mutex* lock) {
  mutex_init(lock);
  return PTR_ERR_OR_ZERO(manage_pointer<mutex_destroy>(dev, lock));
}

int devm_work_autocancel(device* dev, work_struct* work, work_func_t function) {
  INIT_WORK(work, function);
  return PTR_ERR_OR_ZERO(manage_pointer<cancel_work_sync>(dev, work));
}

int devm_delayed_work_autocancel(device* dev, delayed_work* work, work_func_t function) {
  INIT_DELAYED_WORK(work, function);
  return PTR_ERR_OR_ZERO(manage_pointer<cancel_delayed_work_sync>(dev, work));
}

void* devm_kmemdup(device* dev, const void* from, size_t size, gfp_t gfp) {
  void* copy = devm_kmalloc(dev, size, gfp);
  return copy && size ? std::memcpy(copy, from, size) : copy;
}

char* devm_kstrdup(device* dev, const char* text, gfp_t gfp) {
  return text ? static_cast<char*>(devm_kmemdup(dev, text, std::strlen(text) + 1, gfp)) : nullptr;
}

char* devm_kasprintf(device* dev, gfp_t gfp, const char* fmt, ...) {
  return devm_kstrdup(dev, FORMAT_ARGUMENTS(fmt).c_str(), gfp);
}

void devm_kfree(device* dev, const void* memory) {
  if (ZERO_OR_NULL_PTR(memory)) return;
  const auto is_it = [](device*, void* res, void* wanted) -> int { return res == wanted; };
  WARN(devres_destroy(dev, release_memory, is_it, const_cast<void*>(memory)),
       "devm_kfree() of memory that %s does not manage", dev_name(dev));
}

}  // namespace drydock
