// Which driver has claimed which registers.
#include <algorithm>
#include <list>

#include "kernel/core/events.h"
#include "kernel/mm/usage.h"
#include "kernel/model/managed.h"
#include "linux/ioport.h"
#include "linux/slab.h"

namespace drydock {
namespace {

std::list<resource*> claimed;

struct ManagedRegion {
  resource_size_t start;
  resource_size_t size;
  void release() const { release_mem_region(start, size); }
};

}  // namespace

std::list<resource> claimed_regions() {
  std::list<resource> copies;
  for (const resource* each : claimed) copies.push_back(*each);
  return copies;
}

resource* request_mem_region(resource_size_t start, resource_size_t size, const char* name) {
  might_sleep();
  const resource wanted = DEFINE_RES_NAMED(start, size, name, IORESOURCE_MEM);
  const bool taken = std::ranges::any_of(claimed, [&](const resource* other) {
    return other->start <= wanted.end && wanted.start <= other->end;
  });
  if (taken || wanted.end < start) return nullptr;
  auto* region = static_cast<resource*>(kmemdup(&wanted, sizeof wanted, GFP_KERNEL));
  if (!region) return nullptr;
  claimed.push_back(region);
  notify(event::Acquired{event::Acquired::kRegisters, region, "a claim on registers"});
  return region;
}

void release_mem_region(resource_size_t start, resource_size_t size) {
  const auto found = std::ranges::find_if(claimed, [=](const resource* each) {
    return each->start == start && resource_size(each) == size;
  });
  if (WARN(found == claimed.end(), "releases the region at %pa, which nobody has claimed", &start))
    return;
  resource* region = *found;
  release_resource(region);
  kfree(region);
}

int release_resource(resource* res) {
  if (!claimed.remove(res)) return -EINVAL;
  notify(event::Released{res});
  return 0;
}

resource* devm_request_mem_region(device* dev, resource_size_t start, resource_size_t size,
                                  const char* name) {
  resource* region = request_mem_region(start, size, name);
  return region && !manage(dev, ManagedRegion{start, size}) ? region : nullptr;
}

}  // namespace drydock
