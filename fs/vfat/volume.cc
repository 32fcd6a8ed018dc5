// The layout is that of Microsoft's FAT specification.
#include "fs/vfat/volume.h"

#include <algorithm>
#include <array>
#include <bit>

#include "linux/unaligned.h"

namespace drydock::vfat {
namespace {

// The table is kept in memory. This many of the usual 32 KiB fill the largest card.
constexpr size_t kMostClusters = 1 << 26;

void check(int error) {
  if (error) throw Error{error};
}

}  // namespace

Volume::Volume(super_block& sb) : sb_(sb) {
  std::array<u8, SECTOR_SIZE> boot{};
  check(read_device(*sb.s_bdev, 0, boot));
  const auto half = [&](size_t at) -> loff_t { return get_unaligned_le16(&boot[at]); };
  const auto word = [&](size_t at) -> loff_t { return get_unaligned_le32(&boot[at]); };
  const loff_t sector = half(11), reserved = half(14), tables = boot[16];
  const loff_t table_size = (half(22) ? half(22) : word(36)) * sector;
  const loff_t size = (half(19) ? half(19) : word(32)) * sector;
  cluster_size_ = boot[13] * sector;
  root_size_ = half(17) * 32;
  if (sector < 512 || sector > 4096 || !std::has_single_bit(cluster_size_) || !reserved ||
      !tables || root_size_ % sector)
    throw Error{-EINVAL};
  root_start_ = reserved * sector + tables * table_size;
  data_start_ = root_start_ + static_cast<loff_t>(root_size_);
  if (size <= data_start_ || size > sb.s_bdev->bd_mapping->host->i_size) throw Error{-EINVAL};
  const size_t count = (size - data_start_) / cluster_size_;
  bits_ = !half(22) ? 32 : count < 4085 ? 12 : 16;
  const size_t entries = std::min<size_t>(count + kFirst, table_size * 8 / bits_);
  if (entries <= kFirst || entries > end_mark() - 8 || is_fat32() == (root_size_ != 0))
    throw Error{-EINVAL};
  if (entries - kFirst > kMostClusters) {
    pr_err("vfat: the limit is %zu clusters; format it with larger ones\n", kMostClusters);
    throw Error{-EFBIG};
  }
  const bool has_one_active_table = is_fat32() && boot[40] & 0x80;
  for (loff_t i = 0; i < tables; ++i) {
    if (!has_one_active_table || i == (boot[40] & 0xf))
      table_starts_.push_back(reserved * sector + i * table_size);
  }
  if (table_starts_.empty()) throw Error{-EINVAL};
  if (is_fat32()) {
    root_cluster_ = word(44);
    const loff_t information = half(48) < reserved ? half(48) * sector : 0;
    check(read_device(*sb.s_bdev, information, boot));
    if (word(0) == 0x41615252 && word(484) == 0x61417272) free_count_at_ = information + 488;
  }
  read_table(entries);
}

void Volume::read_table(size_t entries) {
  const size_t size = DIV_ROUND_UP(entries * bits_, 8);
  std::vector<u8> bytes(size + sizeof(u32));
  check(read_device(*sb_.s_bdev, table_starts_[0], std::span(bytes).first(size)));
  table_.reserve(entries);
  for (size_t i = 0; i < entries; ++i)
    table_.push_back(get_unaligned_le32(&bytes[i * bits_ / 8]) >> i * bits_ % 8 & end_mark());
  free_ = std::count(table_.begin() + kFirst, table_.end(), 0);
  is_led_to_.resize(entries);
  is_junction_.resize(entries);
  for (const Cluster next : std::span(table_).subspan(kFirst)) note_link(next);
}

void Volume::note_link(Cluster to) {
  if (to < kFirst || to >= table_.size()) return;
  is_junction_[to] = is_led_to_[to];
  is_led_to_[to] = true;
}

void Volume::set_next(Cluster cluster, Cluster next) {
  const size_t bit = size_t{cluster} * bits_;
  std::array<u8, sizeof(u32)> bytes{};
  const std::span used(bytes.data(), is_fat32() ? 4 : 2);
  for (const loff_t start : table_starts_) {
    check(read_device(*sb_.s_bdev, start + bit / 8, used));
    put_unaligned_le32(
        (get_unaligned_le32(bytes.data()) & ~(end_mark() << bit % 8)) | next << bit % 8,
        bytes.data());
    check(write_device(*sb_.s_bdev, start + bit / 8, used));
  }
  if (!table_[cluster]) is_junction_[cluster] = false;
  free_ += !next - !std::exchange(table_[cluster], next);
}

const char* Volume::trace(Cluster first, Chain& chain) const {
  for (Cluster at = first; chain.empty() || at < end_mark() - 7; at = table_[at]) {
    if (at < kFirst || at >= table_.size())
      return "a chain of clusters leads to one that is free, bad or missing";
    if (is_junction_[at] && table_[at]) return "two chains of clusters run into one";
    if (chain.size() == clusters()) return "a chain of clusters never ends";
    chain.push_back(at);
  }
  return nullptr;
}

Chain Volume::follow(Cluster first) {
  Chain chain;
  if (const char* fault = trace(first, chain)) damaged(fault);
  return chain;
}

void Volume::resize(Chain& chain, size_t size) {
  const size_t wanted = DIV_ROUND_UP(size, cluster_size_);
  if (wanted == chain.size()) return;
  check_writable();
  if (wanted > chain.size() + free_) throw Error{-ENOSPC};
  if (wanted && wanted < chain.size()) set_next(chain[wanted - 1], end_mark());
  for (; chain.size() > wanted; chain.pop_back()) set_next(chain.back(), 0);
  while (chain.size() < wanted) {
    while (table_[search_from_])
      search_from_ = search_from_ + 1 < table_.size() ? search_from_ + 1 : kFirst;
    set_next(search_from_, end_mark());
    if (!chain.empty()) set_next(chain.back(), search_from_);
    chain.push_back(search_from_);
  }
  std::array<u8, sizeof(u32)> count{};
  put_unaligned_le32(free_, count.data());
  if (free_count_at_) check(write_device(*sb_.s_bdev, free_count_at_, count));
}

// Neighbouring clusters go together, so that whole pages need not be read before they are written.
template <class Bytes, class Move>
void Volume::for_each_part(const Chain& chain, size_t offset, Bytes bytes, Move move) {
  if (offset + bytes.size() > size_of(chain)) damaged("a file is longer than its clusters");
  if (!bytes.empty() && !chain[0]) return check(move(*sb_.s_bdev, root_start_ + offset, bytes));
  while (!bytes.empty()) {
    size_t index = offset / cluster_size_, size = cluster_size_ - offset % cluster_size_;
    const loff_t start =
        data_start_ + (chain[index] - kFirst) * cluster_size_ + offset % cluster_size_;
    for (; size < bytes.size() && chain[index + 1] == chain[index] + 1; ++index)
      size += cluster_size_;
    size = std::min(size, bytes.size());
    check(move(*sb_.s_bdev, start, bytes.first(size)));
    bytes = bytes.subspan(size);
    offset += size;
  }
}

void Volume::read(const Chain& chain, size_t offset, std::span<u8> bytes) {
  for_each_part(chain, offset, bytes, read_device);
}

void Volume::write(const Chain& chain, size_t offset, std::span<const u8> bytes) {
  check_writable();
  for_each_part(chain, offset, bytes, write_device);
}

void Volume::zero(const Chain& chain, size_t start, size_t end) {
  static const std::array<u8, PAGE_SIZE> kZeros{};
  for (; start < end; start += PAGE_SIZE)
    write(chain, start, std::span(kZeros).first(std::min(PAGE_SIZE, end - start)));
}

void Volume::damaged(const char* what) {
  pr_err("vfat: %s; the file system is now read-only\n", what);
  is_damaged_ = true;
  sb_.s_flags |= SB_RDONLY;
  throw Error{-EIO};
}

void Volume::check_writable() const {
  if (is_damaged_) throw Error{-EROFS};
}

}  // namespace drydock::vfat
