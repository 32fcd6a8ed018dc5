#include "tools/drydock/boot/flash.h"

#include <algorithm>
#include <fstream>

#include "soc/boot/image.h"
#include "soc/boot/rom.h"
#include "soc/error.h"
#include "tools/drydock/board/sd_image.h"

namespace drydock {
namespace {

class Flash : public soc::SdMedium {
 public:
  Flash(std::string_view contents, size_t offset, uint8_t erased)
      : erased_(erased), bytes_(offset, erased) {
    bytes_.insert(bytes_.end(), contents.begin(), contents.end());
    size_ = bytes_.size();
  }

  uint64_t size() const override { return size_; }

  bool read(uint64_t offset, std::span<uint8_t> bytes) override {
    const soc::Bytes rest = soc::Bytes(bytes_).subspan(std::min(offset, bytes_.size()));
    std::ranges::fill(bytes, erased_);
    soc::copy(rest.first(std::min(rest.size(), bytes.size())), bytes.data());
    return true;
  }

  bool write(uint64_t offset, std::span<const uint8_t> bytes) override {
    if (offset + bytes.size() > soc::SystemBus::kNor.size) return false;
    soc::copy(bytes, grown_to(offset + bytes.size()) + offset);
    return true;
  }

  uint8_t* grown_to(size_t size) {
    bytes_.resize(std::max(size, bytes_.size()), erased_);
    return bytes_.data();
  }

 private:
  uint8_t erased_;
  std::vector<uint8_t> bytes_;
  size_t size_;
};

}  // namespace

std::unique_ptr<soc::SdMedium> fit_medium(soc::SystemBus& bus, soc::BootDevice device,
                                          const fs::path& file, bool snapshot) {
  const bool is_card = device == soc::BootDevice::kSd;
  std::ifstream stream(file, std::ios::binary);
  const bool starts_with_ivt = stream.get() == soc::kIvtTag && stream.get() == 0;
  std::error_code unknown;
  const uintmax_t size = fs::file_size(file, unknown);
  std::unique_ptr<soc::SdMedium> medium;
  if (is_card && !starts_with_ivt && size && size % soc::SdCard::kBlock == 0) {
    medium = std::make_unique<SdImage>(file, snapshot);
  } else {
    auto flash = std::make_unique<Flash>(read_file(file), starts_with_ivt ? ivt_offset(device) : 0,
                                         is_card ? 0 : 0xff);
    if (device == soc::BootDevice::kNor) {
      if (flash->size() > soc::SystemBus::kNor.size)
        throw InputError(file.string() + ": the NOR flash holds 32 MiB");
      bus.fit_nor(flash->grown_to(soc::SystemBus::kNor.size));
    }
    medium = std::move(flash);
  }
  if (is_card) soc::find_device<soc::SdSlot>(bus.board())->insert(*medium);
  return medium;
}

}  // namespace drydock
