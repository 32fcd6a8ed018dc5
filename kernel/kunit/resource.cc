#include <cstring>

#include "kernel/core/entries.h"
#include "kernel/kunit/kunit.h"

namespace drydock {
namespace {

struct Action : kunit_resource {
  kunit_action_t* function;
};

void run_action(kunit_resource* resource) {
  static_cast<Action*>(resource)->function(resource->data);
}

template <class Predicate>
kunit_resource* latest(kunit& test, Predicate matches) {
  for (list_head* node = test.resources.prev; node != &test.resources; node = node->prev) {
    if (kunit_resource& each = entry_of<&kunit_resource::node>(node); matches(each)) return &each;
  }
  return nullptr;
}

kunit_resource* find_action(kunit& test, kunit_action_t* function, void* context) {
  return latest(test, [=](kunit_resource& each) {
    return each.free == run_action && each.data == context &&
           static_cast<Action&>(each).function == function;
  });
}

void free_memory(void* memory) { kfree(memory); }

}  // namespace

int kunit_add_resource(kunit* test, kunit_resource_init_t init, kunit_resource_free_t free,
                       kunit_resource* resource, void* data) {
  resource->free = free;
  resource->should_kfree = false;
  kref_init(&resource->refcount);
  if (!init) resource->data = data;
  const int error = init ? init(resource, data) : 0;
  if (!error) list_add_tail(&resource->node, &test->resources);
  return error;
}

int kunit_add_named_resource(kunit* test, kunit_resource_init_t init, kunit_resource_free_t free,
                             kunit_resource* resource, const char* name, void* data) {
  if (!name) return -EINVAL;
  if (latest(*test, [=](kunit_resource& each) {
        return kunit_resource_name_match(test, &each, const_cast<char*>(name));
      }))
    return -EEXIST;
  resource->name = name;
  return kunit_add_resource(test, init, free, resource, data);
}

kunit_resource* kunit_alloc_and_get_resource(kunit* test, kunit_resource_init_t init,
                                             kunit_resource_free_t free, gfp_t gfp, void* context) {
  auto* resource = static_cast<kunit_resource*>(kzalloc(sizeof(kunit_resource), gfp));
  if (!resource || kunit_add_resource(test, init, free, resource, context)) {
    kfree(resource);
    return nullptr;
  }
  resource->should_kfree = true;
  kunit_get_resource(resource);
  return resource;
}

void* kunit_alloc_resource(kunit* test, kunit_resource_init_t init, kunit_resource_free_t free,
                           gfp_t gfp, void* context) {
  kunit_resource* resource = kunit_alloc_and_get_resource(test, init, free, gfp, context);
  if (!resource) return nullptr;
  kunit_put_resource(resource);
  return resource->data;
}

bool kunit_resource_name_match(kunit* /*test*/, kunit_resource* resource, void* name) {
  return resource->name && std::strcmp(resource->name, static_cast<const char*>(name)) == 0;
}

kunit_resource* kunit_find_resource(kunit* test, kunit_resource_match_t match, void* wanted) {
  kunit_resource* found =
      latest(*test, [=](kunit_resource& each) { return match(test, &each, wanted); });
  if (found) kunit_get_resource(found);
  return found;
}

void kunit_put_resource(kunit_resource* resource) {
  if (!refcount_dec_and_test(&resource->refcount.refcount)) return;
  const bool ours = resource->should_kfree;  // Otherwise free() may free it.
  if (resource->free) resource->free(resource);
  if (ours) kfree(resource);
}

void kunit_remove_resource(kunit* /*test*/, kunit_resource* resource) {
  if (list_empty(&resource->node)) return;
  list_del_init(&resource->node);
  kunit_put_resource(resource);
}

int kunit_destroy_resource(kunit* test, kunit_resource_match_t match, void* wanted) {
  kunit_resource* found = kunit_find_resource(test, match, wanted);
  if (!found) return -ENOENT;
  kunit_remove_resource(test, found);
  kunit_put_resource(found);
  return 0;
}

void release_resources(kunit& test) {
  while (!list_empty(&test.resources))
    kunit_remove_resource(&test, &entry_of<&kunit_resource::node>(test.resources.prev));
}

int kunit_add_action(kunit* test, kunit_action_t* action, void* context) {
  auto* added = static_cast<Action*>(kzalloc(sizeof(Action), GFP_KERNEL));
  if (!added) return -ENOMEM;
  added->function = action;
  kunit_add_resource(test, nullptr, run_action, added, context);
  added->should_kfree = true;
  return 0;
}

int kunit_add_action_or_reset(kunit* test, kunit_action_t* action, void* context) {
  const int error = kunit_add_action(test, action, context);
  if (error) action(context);
  return error;
}

void kunit_release_action(kunit* test, kunit_action_t* action, void* context) {
  if (kunit_resource* found = find_action(*test, action, context))
    kunit_remove_resource(test, found);
}

void kunit_remove_action(kunit* test, kunit_action_t* action, void* context) {
  if (kunit_resource* found = find_action(*test, action, context)) {
    found->free = nullptr;
    kunit_remove_resource(test, found);
  }
}

void* kunit_kmalloc_array(kunit* test, size_t count, size_t size, gfp_t gfp) {
  void* memory = kmalloc_array(count, size, gfp);
  return memory && !kunit_add_action_or_reset(test, free_memory, memory) ? memory : nullptr;
}

char* kunit_kstrdup(kunit* test, const char* text, gfp_t gfp) {
  char* copy = kstrdup(text, gfp);
  return copy && !kunit_add_action_or_reset(test, free_memory, copy) ? copy : nullptr;
}

void kunit_kfree(kunit* test, const void* memory) {
  kunit_release_action(test, free_memory, const_cast<void*>(memory));
}

}  // namespace drydock
