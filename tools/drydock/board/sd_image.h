// The host file behind the board's SD card.
#pragma once

#include <map>

#include "soc/sd_card.h"
#include "tools/drydock/host/files.h"

namespace drydock {

namespace soc {
class Board;
}

class SdImage : public soc::SdMedium {
 public:
  // With `snapshot`, writes stay in this process. Throws an InputError.
  SdImage(fs::path path, bool snapshot);
  SdImage(const SdImage&) = delete;
  SdImage& operator=(const SdImage&) = delete;
  ~SdImage() override;

  // The slot is disabled in the device tree unless there is a card, so that other runs skip it.
  static void enable_slot(std::vector<uint8_t>& tree);
  void insert_into(soc::Board& board);
  // After the kernel has stopped: stores what it had not. Throws if the file has ever failed.
  void finish();

  uint64_t size() const override { return size_; }
  bool read(uint64_t offset, std::span<uint8_t> bytes) override;
  // Of whole sectors.
  bool write(uint64_t offset, std::span<const uint8_t> bytes) override;

 private:
  static constexpr size_t kSector = soc::SdCard::kBlock;

  // Keeps errno for finish(), and gives false.
  bool note_error();
  fs::path path_;
  bool snapshot_;
  int fd_;
  uint64_t size_ = 0;
  std::map<uint64_t, std::array<uint8_t, kSector>> changed_;  // A snapshot's, by their offsets.
  int error_ = 0;
};

}  // namespace drydock
