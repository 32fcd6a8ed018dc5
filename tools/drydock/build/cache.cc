#include "tools/drydock/build/cache.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL  // One library fewer to load at start-up.
#include <xxhash.h>

namespace drydock {
namespace {

constexpr std::chrono::days kKeptFor{30};

fs::path build_folder() { return cache_folder() / "build"; }

}  // namespace

void Hash::add(std::string_view bytes) {
  const std::string chained = hex_ + std::string(bytes);
  const XXH128_hash_t hash = XXH3_128bits(chained.data(), chained.size());
  hex_ = fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

fs::path cache_entry(const Hash& key, std::string_view suffix) {
  fs::create_directories(build_folder());
  return build_folder() / (key.hex() + std::string(suffix));
}

bool use_cached(const fs::path& entry) {
  std::error_code absent;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), absent);
  return !absent;
}

void prune_cache() {
  const auto limit = fs::file_time_type::clock::now() - kKeptFor;
  std::error_code gone_already;
  for (const auto& [folder, prefix] :
       {std::pair(build_folder(), ""), std::pair(cache_folder(), "scratch-")}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      if (entry.path().filename().string().starts_with(prefix) &&
          entry.last_write_time(gone_already) < limit && !gone_already)
        fs::remove_all(entry, gone_already);
    }
  }
}

}  // namespace drydock
