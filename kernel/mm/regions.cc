// Which driver has claimed which registers.
#include <algorithm>
#include <list>

#include "kernel/core/events.h"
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
  if (taken || wanted.end < start || should_fail("a claim on registers")) return nullptr;
  resource* region = &claimed.emplace_back(wanted);
  notify(event::Acquired{event::Acquired::kRegisters, region, "a claim on registers"});
  return region;
}

void release_mem_region(resource_size_t start, resource_size_t size) {
  const auto found = std::ranges::find_if(claimed, [=](const resource& each) {
    return each.start == start && resource_size(&each) == size;
  });
  if (WARN(found == claimed.end(), "releases the region at %pa, which nobody has claimed", &start))
    return;
  notify(event::Released{&*found});
  claimed.erase(found);
}

resource* devm_request_mem_region(device* dev, resource_size_t start, resource_size_t size,
                                  const char* name) {
  resource* region = request_mem_region(start, size, name);
  return region && !manage(dev, ManagedRegion{start, size}) ? region : nullptr;
}

}  // namespace drydock
