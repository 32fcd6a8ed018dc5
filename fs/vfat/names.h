// Directory slots, and the long and short names in them.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "linux/types.h"

namespace drydock::vfat {

using Slot = std::array<u8, 32>;

inline constexpr size_t kShortLength = 11;
inline constexpr size_t kAttributesAt = 11;
inline constexpr size_t kCaseAt = 12;
inline constexpr u8 kVolumeLabel = 0x08;
inline constexpr u8 kDirectory = 0x10;
inline constexpr u8 kArchive = 0x20;
inline constexpr u8 kDeleted = 0xe5;

inline bool is_name_part(const Slot& slot) { return (slot[kAttributesAt] & 0x3f) == 0x0f; }

// What two names have in common if they mean the same file. Only ASCII letters have case.
std::string folded(std::string_view name);

// In UTF-8, as "NAME.EXT".
std::string short_name(const Slot& slot);
// The name in the slots just before the last, which is the file's own, and how many there are.
// None if they are missing or do not belong to it.
std::pair<std::string, size_t> long_name(std::span<const Slot> slots);

// All the slots for a file of this name, ending with `own` under a short name that is not taken.
// Throws EINVAL for a name that FAT cannot hold.
std::vector<Slot> make_slots(std::string_view name, Slot own,
                             const std::function<bool(const std::string&)>& is_taken);

}  // namespace drydock::vfat
