// The build cache. An entry is named for everything that went into it and appears by rename(), so
// runs can share the cache with no lock.
#pragma once

#include "tools/drydock/host/files.h"

namespace drydock {

class Hash {
 public:
  void add(std::string_view bytes);
  void add(const std::vector<std::string>& strings) {
    for (const std::string& each : strings) add(each);
  }
  const std::string& hex() const { return hex_; }

 private:
  std::string hex_;
};

fs::path cache_entry(const Hash& key, std::string_view suffix);

// Whether the entry exists. If so, it is marked as just used.
bool use_cached(const fs::path& entry);

// Deletes the entries that nothing has used for 30 days, and the scratch folders that killed runs
// left as long ago.
void prune_cache();

}  // namespace drydock
