#include "fs/vfat/directory.h"

#include <algorithm>

#include "linux/unaligned.h"

namespace drydock::vfat {
namespace {

constexpr size_t kMostSlots = 65536;

bool is_file(const Slot& slot) {
  return slot[0] != kDeleted && slot[0] != '.' && !(slot[kAttributesAt] & kVolumeLabel);
}

}  // namespace

Cluster first_cluster(const Volume& volume, const Slot& own) {
  return (volume.is_fat32() ? static_cast<u32>(get_unaligned_le16(&own[20])) << 16 : 0) |
         get_unaligned_le16(&own[26]);
}

// A directory that is damaged is passed over here, and reported when it is used.
void survey_directories(Volume& volume, const Chain& root) {
  volume.note_link(root[0]);
  for (std::vector<Chain> waiting{root}; !waiting.empty();) {
    const Chain chain = std::move(waiting.back());
    waiting.pop_back();
    for (size_t number = 0; number < std::min(volume.size_of(chain) / sizeof(Slot), kMostSlots);
         ++number) {
      Slot slot{};
      volume.read(chain, number * sizeof slot, slot);
      if (!slot[0]) break;
      if (!is_file(slot)) continue;
      volume.note_link(first_cluster(volume, slot));
      if (Chain below;
          slot[kAttributesAt] & kDirectory && !volume.trace(first_cluster(volume, slot), below))
        waiting.push_back(below);
    }
  }
}

Directory::Directory(Volume& volume, Chain& chain) : volume_(volume), chain_(chain) {
  const size_t capacity = volume.size_of(chain) / sizeof(Slot);
  for (Slot next{}; slots_.size() < capacity;) {
    volume.read(chain, slots_.size() * sizeof(Slot), next);
    if (!next[0]) break;
    if (slots_.size() == kMostSlots) volume.damaged("a directory is too large");
    slots_.push_back(next);
    deleted_ += next[0] == kDeleted;
    if (is_file(next)) index(slots_.size() - 1);
  }
}

void Directory::index(size_t number) {
  auto [name, parts] = long_name(std::span(slots_).first(number + 1));
  const std::string alias = short_name(slots_[number]);
  if (name.empty()) name = alias;
  if (folded(name).empty() || name.find_first_of(std::string_view("/\0", 2)) != name.npos)
    volume_.damaged("a directory holds a name that no file can have");
  by_name_.emplace(folded(name), number);
  by_name_.emplace(folded(alias), number);
  entries_[number] = {name.size() > NAME_MAX ? alias : name, number - parts};
}

const Directory::Entries::value_type* Directory::find(std::string_view name) const {
  const auto found = by_name_.find(folded(name));
  const auto entry = found == by_name_.end() ? entries_.end() : entries_.find(found->second);
  return entry == entries_.end() ? nullptr : &*entry;
}

void Directory::set_slot(size_t number, const Slot& contents) {
  volume_.write(chain_, number * sizeof(Slot), contents);
  deleted_ +=
      (contents[0] == kDeleted) - (std::exchange(slots_.at(number), contents)[0] == kDeleted);
}

size_t Directory::find_room(size_t count) {
  size_t start = slots_.size();
  if (deleted_ >= count)
    start =
        std::ranges::search_n(slots_, count, kDeleted, {}, [](const Slot& each) { return each[0]; })
            .begin() -
        slots_.begin();
  if (start < slots_.size()) return start;
  while (start && slots_[start - 1][0] == kDeleted) --start;
  const size_t end = (start + count) * sizeof(Slot);
  if (end > volume_.size_of(chain_)) {
    if (!chain_[0] || start + count > kMostSlots) throw Error{-ENOSPC};
    const size_t old_size = volume_.size_of(chain_);
    volume_.resize(chain_, end);
    volume_.zero(chain_, old_size, volume_.size_of(chain_));
  }
  // What lies beyond the old end may be anything.
  volume_.zero(chain_, end, std::min(end + sizeof(Slot), volume_.size_of(chain_)));
  slots_.resize(start + count);
  return start;
}

size_t Directory::add(std::string_view name, const Slot& own) {
  const std::vector<Slot> made =
      make_slots(name, own, [this](const std::string& alias) { return find(alias) != nullptr; });
  size_t number = find_room(made.size());
  for (const Slot& each : made) set_slot(number++, each);
  index(--number);
  return number;
}

void Directory::remove(size_t number) {
  volume_.check_writable();
  const Entry gone = entries_.extract(number).mapped();
  for (const std::string& name : {gone.name, short_name(slots_[number]),
                                  long_name(std::span(slots_).first(number + 1)).first})
    by_name_.erase(folded(name));
  for (size_t i = gone.first_slot; i <= number; ++i) {
    Slot cleared = slots_[i];
    cleared[0] = kDeleted;
    set_slot(i, cleared);
  }
}

}  // namespace drydock::vfat
