// A FAT volume: its geometry, and its chains of clusters. Every change goes straight to the
// device's cache, so that cache always holds a whole file system.
#pragma once

#include "fs/block/block.h"

namespace drydock::vfat {

// What a failing operation throws. The VFS's entry points turn it into an errno.
struct Error {
  int code;
};

using Cluster = u32;
// Empty for a file with no data. The fixed root directory of FAT12 and FAT16 is {0}.
using Chain = std::vector<Cluster>;

class Volume {
 public:
  explicit Volume(super_block& sb);

  size_t cluster_size() const { return cluster_size_; }
  bool is_fat32() const { return bits_ == 32; }
  Chain root() { return is_fat32() ? follow(root_cluster_) : Chain{0}; }
  size_t size_of(const Chain& chain) const {
    return !chain.empty() && !chain[0] ? root_size_ : chain.size() * cluster_size_;
  }
  size_t clusters() const { return table_.size() - kFirst; }
  size_t free_clusters() const { return free_; }

  Chain follow(Cluster first);
  // The same, but it only says what is wrong with the chain. Null if nothing is.
  const char* trace(Cluster first, Chain& chain) const;
  // While mounting: an entry of the table or of a directory leads to this cluster.
  void note_link(Cluster to);
  // Makes the chain just long enough for `size` bytes. With too little room it changes nothing.
  void resize(Chain& chain, size_t size);

  void read(const Chain& chain, size_t offset, std::span<u8> bytes);
  void write(const Chain& chain, size_t offset, std::span<const u8> bytes);
  void zero(const Chain& chain, size_t start, size_t end);

  // Logs it, stops all writing, and throws EIO.
  [[noreturn]] void damaged(const char* what);
  void check_writable() const;

  mutex lock = __MUTEX_INITIALIZER(lock);

 private:
  static constexpr Cluster kFirst = 2;

  Cluster end_mark() const { return is_fat32() ? 0x0fffffff : (1U << bits_) - 1; }
  void read_table(size_t entries);
  void set_next(Cluster cluster, Cluster next);
  template <class Bytes, class Move>
  void for_each_part(const Chain& chain, size_t offset, Bytes bytes, Move move);

  super_block& sb_;
  unsigned bits_;
  size_t cluster_size_, root_size_;
  loff_t root_start_, data_start_;
  loff_t free_count_at_ = 0;  // In FAT32's information sector.
  Cluster root_cluster_ = 0;
  std::vector<loff_t> table_starts_;
  std::vector<Cluster> table_;
  std::vector<bool> is_led_to_;
  std::vector<bool> is_junction_;  // Two entries lead to it, so two files share what follows.
  size_t free_ = 0;
  Cluster search_from_ = kFirst;
  bool is_damaged_ = false;
};

}  // namespace drydock::vfat
