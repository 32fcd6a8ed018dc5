// Managed resources from C++. A Resource is a small copyable struct with a release() method:
//
//   return error ? error : manage(dev, ManagedIrq{irq, dev_id});
#pragma once

#include <new>

#include "linux/device.h"

namespace drydock {

template <class Resource>
void release_record(device* /*dev*/, void* record) {
  static_cast<Resource*>(record)->release();
}

// Has `resource` released with the device's others, or at once if that fails. 0 or -ENOMEM.
template <class Resource>
int manage(device* dev, const Resource& resource, gfp_t gfp = GFP_KERNEL) {
  void* record = devres_alloc(release_record<Resource>, sizeof(Resource), gfp);
  if (!record) {
    resource.release();
    return -ENOMEM;
  }
  devres_add(dev, new (record) Resource(resource));
  return 0;
}

template <class Resource>
int is_same_record(device* /*dev*/, void* record, void* wanted) {
  return *static_cast<Resource*>(record) == *static_cast<Resource*>(wanted);
}

// Releases an equal resource ahead of the others.
template <class Resource>
void release_managed(device* dev, Resource resource) {
  WARN(devres_release(dev, release_record<Resource>, is_same_record<Resource>, &resource),
       "releases something that %s does not manage", dev_name(dev));
}

// For a getter that gives an ERR_PTR() on failure and is undone by kPut.
template <auto kPut, class T>
T* manage_pointer(device* dev, T* pointer) {
  struct Held {
    T* pointer;
    void release() const { kPut(pointer); }
  };
  if (IS_ERR_OR_NULL(pointer)) return pointer;
  const int error = manage(dev, Held{pointer});
  return error ? static_cast<T*>(ERR_PTR(error)) : pointer;
}

}  // namespace drydock
