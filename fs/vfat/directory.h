// One directory's slots, and an index of the names in them.
#pragma once

#include <map>

#include "fs/vfat/names.h"
#include "fs/vfat/volume.h"

namespace drydock::vfat {

Cluster first_cluster(const Volume& volume, const Slot& own);
// Tells the volume where every file starts, so that it notices two that share their clusters.
void survey_directories(Volume& volume, const Chain& root);

class Directory {
 public:
  struct Entry {
    std::string name;
    size_t first_slot;
  };
  // By the number of each file's own slot.
  using Entries = std::map<size_t, Entry>;

  Directory(Volume& volume, Chain& chain);

  const Entries& entries() const { return entries_; }
  // By either of its names, in any case. Null if there is none.
  const Entries::value_type* find(std::string_view name) const;

  Slot slot(size_t number) const { return slots_.at(number); }
  void set_slot(size_t number, const Slot& contents);

  // Gives the number of its own slot. With too little room it changes nothing.
  size_t add(std::string_view name, const Slot& own);
  void remove(size_t number);

 private:
  void index(size_t number);
  size_t find_room(size_t count);

  Volume& volume_;
  Chain& chain_;
  std::vector<Slot> slots_;  // Up to the one that marks the end.
  Entries entries_;
  std::map<std::string, size_t> by_name_;
  size_t deleted_ = 0;
};

}  // namespace drydock::vfat
