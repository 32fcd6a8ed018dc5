#include "tools/drydock/board/sd_image.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "fs/block/block.h"
#include "soc/board.h"
#include "soc/error.h"
#include "tools/drydock/board/device_tree.h"

namespace drydock {

SdImage::SdImage(fs::path path, bool snapshot)
    : path_(std::move(path)),
      snapshot_(snapshot),
      fd_(open(path_.c_str(), (snapshot ? O_RDONLY : O_RDWR) | O_CLOEXEC | O_NONBLOCK)) {
  const off_t size = fd_ < 0 ? -1 : lseek(fd_, 0, SEEK_END);
  if (size < 0) throw_file_error(path_);
  if (!size || size % soc::SdCard::kBlock || size > 2LL << 40)
    throw InputError(path_.string() +
                     ": a card's image must be whole 512-byte sectors, up to 2 TiB");
  if (flock(fd_, (snapshot ? LOCK_SH : LOCK_EX) | LOCK_NB))
    throw InputError(path_.string() + ": another run is using this image");
  void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                      (snapshot ? MAP_PRIVATE : MAP_SHARED) | MAP_NORESERVE, fd_, 0);
  if (mapped == MAP_FAILED) throw_file_error(path_);
  bytes_ = {static_cast<uint8_t*>(mapped), static_cast<size_t>(size)};
}

SdImage::~SdImage() {
  munmap(bytes_.data(), bytes_.size());
  close(fd_);
}

void SdImage::enable_slot(std::vector<uint8_t>& tree) {
  if (!enable_device(tree, "fsl,imx6ul-usdhc")) throw InputError("--sd: the board has no uSDHC");
}

void SdImage::insert_into(soc::Board& board) {
  for (const auto& device : board.devices()) {
    if (auto* slot = dynamic_cast<soc::SdSlot*>(device.get())) return slot->insert(*this);
  }
}

// A card's size is a multiple of 512 KiB, so it may have a tail beyond the image. That reads as
// zeros.
bool SdImage::read(uint64_t offset, std::span<uint8_t> bytes) {
  const auto rest = bytes_.subspan(std::min<uint64_t>(offset, size()));
  std::fill(std::copy_n(rest.begin(), std::min(rest.size(), bytes.size()), bytes.begin()),
            bytes.end(), 0);
  return true;
}

// Through the mapping, a full host disk would be a crash and not an error.
bool SdImage::write(uint64_t offset, std::span<const uint8_t> bytes) {
  const auto kept = bytes.first(std::min(bytes.size(), size() - std::min(offset, size())));
  if (std::ranges::any_of(bytes.subspan(kept.size()), std::identity())) return false;
  if (kept.empty()) return true;
  if (snapshot_) return std::memcpy(&bytes_[offset], kept.data(), kept.size());
  errno = ENOSPC;
  if (pwrite(fd_, kept.data(), kept.size(), static_cast<off_t>(offset)) == std::ssize(kept))
    return true;
  error_ = errno;
  return false;
}

void SdImage::finish() {
  salvage_disk("mmcblk0",
               [this](loff_t offset, std::span<const u8> bytes) { write(offset, bytes); });
  if ((errno = error_)) throw_file_error(path_);
}

}  // namespace drydock
