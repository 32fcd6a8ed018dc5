#include "kernel/lib/random.h"

#include <algorithm>
#include <random>

#include "linux/random.h"

namespace drydock {
namespace {

// The standard fixes this engine's output, so it is the same with every compiler.
std::mt19937_64 engine;

}  // namespace

void seed_random(uint64_t seed) { engine.seed(seed); }

u64 get_random_u64() { return engine(); }

void get_random_bytes(void* buf, size_t size) {
  std::generate_n(static_cast<u8*>(buf), size, get_random_u8);
}

}  // namespace drydock
