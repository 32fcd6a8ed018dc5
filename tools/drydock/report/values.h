// What is in the kernel's memory, as the text that a report shows.
#pragma once

#include <cstdint>

#include "tools/drydock/report/debug_info.h"

namespace drydock {

inline const char* bytes_at(uintptr_t address) { return reinterpret_cast<const char*>(address); }

// `address` is that of the member's first byte.
std::string number_text(DebugInfo& info, const Type::Member& member, uintptr_t address);
std::string pointer_text(DebugInfo& info, const Type& target, uintptr_t value);

// These show the start of an array.
std::string string_text(uintptr_t address, size_t size);
std::string bytes_text(uintptr_t address, size_t size);

}  // namespace drydock
