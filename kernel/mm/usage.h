// How memory and the address map are being used, for those who show it.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "linux/ioport.h"

namespace drydock {

struct CacheUse {
  std::string name;
  size_t object_size;
  size_t objects_in_use;
  size_t objects_per_slab;
  size_t pages_per_slab;
  size_t slabs;
  size_t slabs_in_use;
};

std::vector<CacheUse> slab_caches();
size_t total_pages();
// In the order of claiming.
std::list<resource> claimed_regions();

}  // namespace drydock
