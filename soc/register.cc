#include "soc/register.h"

#include <fmt/core.h>

#include <bit>

#include "soc/device.h"

namespace drydock::soc {

Register::Register(Device* device, uint32_t offset, std::string name, uint32_t reset_value,
                   Width width)
    : value_(reset_value),
      offset_(offset),
      reset_value_(reset_value),
      width_(width),
      device_(device),
      name_(std::move(name)) {
  device->add_register(*this);
}

void Register::declare_field(std::string_view name, uint32_t mask, Access access) {
  for (const FieldInfo& other : fields_) {
    if (other.mask & mask) {
      device_->node().reject(
          fmt::format("fields {} and {} of {} overlap", other.name, name, name_));
    }
  }
  if (fields_.empty()) writable_ = 0;
  fields_.push_back({name, mask});
  switch (access) {
    case Access::kSelfClearing: self_clearing_ |= mask; [[fallthrough]];
    case Access::kReadWrite: writable_ |= mask; break;
    case Access::kWriteOneToClear: write_one_to_clear_ |= mask; break;
    case Access::kClearOnRead: clear_on_read_ |= mask; break;
    case Access::kReadOnly: break;
  }
}

std::string Register::decode(uint32_t bits) const {
  std::string text;
  for (const auto& [name, mask] : fields_) {
    if (!(bits & mask)) continue;
    if (!text.empty()) text += ' ';
    text += name;
    if (!std::has_single_bit(mask)) {
      text += fmt::format("={:#x}", (bits & mask) >> std::countr_zero(mask));
    }
  }
  return text;
}

}  // namespace drydock::soc
