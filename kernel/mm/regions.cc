// Which driver has claimed which registers.
#include <algorithm>
#include <list>

#include "kernel/mm/usage.h"
#include "kernel/model/managed.h"
#include "linux/ioport.h"

namespace drydock {
namespace {

std::list<resource> claimed;

struct ManagedRegion {
  resource_size_t start;
  resource_size_t size;
  void release() const { release_mem_region(start, size); }
};

}  // namespace

const std::list<resource>& claimed_regions() { return claimed; }

resource* request_mem_region(resource_size_t start, resource_size_t size, const char* name) {
  might_sleep();
  const resource wanted = DEFINE_RES_NAMED(start, size, name, IORESOURCE_MEM);
  const bool taken = std::ranges::any_of(claimed, [&](const resource& other) {
    return other.start <= wanted.end && wanted.start <= other.end;
  });
  return taken || wanted.end < start ? nullptr : &claimed.emplace_back(wanted);
}

void release_mem_region(resource_size_t start, resource_size_t size) {
  const size_t released = claimed.remove_if(
      [=](const resource& each) { return each.start == start && resource_size(&each) == size; });
  WARN(!released, "releases the region at %pa, which nobody has claimed", &start);
}

resource* devm_request_mem_region(device* dev, resource_size_t start, resource_size_t size,
                                  const char* name) {
  resource* region = request_mem_region(start, size, name);
  return region && !manage(dev, ManagedRegion{start, size}) ? region : nullptr;
}

}  // namespace drydock
