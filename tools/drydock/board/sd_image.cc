#include "tools/drydock/board/sd_image.h"

#include <fcntl.h>
#include <sys/file.h>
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
  size_ = size;
}

SdImage::~SdImage() { close(fd_); }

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
  const ssize_t got = pread(fd_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
  if (got < 0) return note_error();
  std::ranges::fill(bytes.subspan(got), 0);
  for (auto at = changed_.lower_bound(offset - offset % kSector);
       at != changed_.end() && at->first < offset + bytes.size(); ++at) {
    const uint64_t start = std::max(at->first, offset);
    std::memcpy(&bytes[start - offset], &at->second[start - at->first],
                std::min(at->first + kSector, offset + bytes.size()) - start);
  }
  return true;
}

bool SdImage::write(uint64_t offset, std::span<const uint8_t> bytes) {
  auto kept = bytes.first(std::min(bytes.size(), size_ - std::min(offset, size_)));
  if (std::ranges::any_of(bytes.subspan(kept.size()), std::identity())) return false;
  if (!snapshot_) {
    errno = ENOSPC;
    return pwrite(fd_, kept.data(), kept.size(), static_cast<off_t>(offset)) == std::ssize(kept) ||
           note_error();
  }
  for (; !kept.empty(); kept = kept.subspan(kSector), offset += kSector)
    std::memcpy(changed_[offset].data(), kept.data(), kSector);
  return true;
}

bool SdImage::note_error() {
  error_ = errno;
  return false;
}

void SdImage::finish() {
  salvage_disk("mmcblk0",
               [this](loff_t offset, std::span<const u8> bytes) { write(offset, bytes); });
  if ((errno = error_)) throw_file_error(path_);
}

}  // namespace drydock
