// Works out which struct an allocation holds, where the pointer that leads to it does not say.
// Each gives an answer only if just one struct fits.
#pragma once

#include <cstdint>

#include "tools/drydock/report/debug_info.h"

namespace drydock {

// An allocation, and the module that made it, if one did.
struct Block {
  uintptr_t start = 0;
  uintptr_t end = 0;
  const ModuleInfo* module = nullptr;
};

struct Container {
  const Type* type = nullptr;  // Null if it is not known.
  uintptr_t start = 0;
};

// Does what container_of() does for an `inner` at `address`.
Container infer_container(const DebugInfo& info, uintptr_t address, const Type& inner,
                          const Block& block, bool only_drivers);

// For a void pointer, or what follows a struct: the driver's struct that fills the rest, or null.
const Type* infer_private_data(uintptr_t address, const Block& block);

}  // namespace drydock
