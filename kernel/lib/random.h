#pragma once

#include <cstdint>

namespace drydock {

void seed_random(uint64_t seed);

}  // namespace drydock
