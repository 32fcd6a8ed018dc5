#include "soc/i2c.h"

namespace drydock::soc {

uint32_t I2cChip::width() const {
  const Register* chosen = register_at(offset_);
  return chosen ? chosen->size() : 1;
}

bool I2cChip::addressed(bool for_reading) {
  expects_offset_ = !for_reading;
  bytes_done_ = 0;
  return true;
}

bool I2cChip::take_byte(uint8_t byte) {
  if (std::exchange(expects_offset_, false)) {
    offset_ = byte;
    return true;
  }
  shifter_ = shifter_ << 8 | byte;
  if (++bytes_done_ < width()) return true;
  const BusFault fault = write(offset_, bytes_done_, shifter_);
  offset_ += std::exchange(bytes_done_, 0);
  return fault == BusFault::kNone;
}

uint8_t I2cChip::give_byte() {
  if (bytes_done_ == 0 && read(offset_, width(), shifter_) != BusFault::kNone) shifter_ = ~0U;
  const uint8_t byte = shifter_ >> 8 * (width() - ++bytes_done_);
  if (bytes_done_ == width()) offset_ += std::exchange(bytes_done_, 0);
  return byte;
}

}  // namespace drydock::soc
