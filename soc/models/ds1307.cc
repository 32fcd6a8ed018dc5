// The DS1307 real-time clock: a calendar in BCD, a control register and 56 bytes of RAM.
#include <array>

#include "soc/i2c.h"

namespace drydock::soc {
namespace {

namespace chrono = std::chrono;

constexpr uint8_t to_bcd(unsigned value) { return value / 10 << 4 | value % 10; }
constexpr unsigned from_bcd(uint8_t bcd) { return (bcd >> 4) * 10 + (bcd & 0xf); }

class Ds1307 : public Device, public I2cTarget {
 public:
  using Device::Device;

  // The time is latched at each start, so that it cannot roll over in the middle of a read.
  bool addressed(bool for_reading) override {
    expects_pointer_ = !for_reading;
    const auto elapsed = chrono::floor<chrono::seconds>(clock().now() - last_tick_);
    last_tick_ += elapsed;
    if (elapsed.count() && !(bytes_[kSeconds] & kHalted)) advance(elapsed);
    return true;
  }

  bool take_byte(uint8_t byte) override {
    if (std::exchange(expects_pointer_, false)) {
      pointer_ = byte;
      return true;
    }
    if (pointer_ % bytes_.size() == kSeconds) last_tick_ = clock().now();
    bytes_.at(pointer_++ % bytes_.size()) = byte;
    return true;
  }

  uint8_t give_byte() override { return bytes_.at(pointer_++ % bytes_.size()); }

 private:
  enum Offset : uint8_t { kSeconds, kMinutes, kHours, kWeekday, kDate, kMonth, kYear };
  static constexpr uint8_t kHalted = 0x80;
  static constexpr uint8_t kTwelveHour = 0x40;
  static constexpr uint8_t kAfternoon = 0x20;

  unsigned hour() const {
    const uint8_t hours = bytes_[kHours];
    if (!(hours & kTwelveHour)) return from_bcd(hours);
    return from_bcd(hours & 0x1f) % 12 + (hours & kAfternoon ? 12 : 0);
  }

  void set_hour(unsigned hour) {
    bytes_[kHours] = bytes_[kHours] & kTwelveHour ? kTwelveHour | (hour >= 12 ? kAfternoon : 0) |
                                                        to_bcd((hour + 11) % 12 + 1)
                                                  : to_bcd(hour);
  }

  void advance(chrono::seconds elapsed) {
    const chrono::seconds total = elapsed + chrono::hours(hour()) +
                                  chrono::minutes(from_bcd(bytes_[kMinutes])) +
                                  chrono::seconds(from_bcd(bytes_[kSeconds]));
    const auto days = chrono::floor<chrono::days>(total);
    const chrono::hh_mm_ss time(total - days);
    bytes_[kSeconds] = to_bcd(time.seconds().count());
    bytes_[kMinutes] = to_bcd(time.minutes().count());
    set_hour(time.hours().count());
    if (!days.count()) return;

    const chrono::year_month_day before(chrono::year(2000 + from_bcd(bytes_[kYear])),
                                        chrono::month(from_bcd(bytes_[kMonth])),
                                        chrono::day(from_bcd(bytes_[kDate])));
    const chrono::year_month_day after(chrono::sys_days(before) + days);
    bytes_[kWeekday] = (bytes_[kWeekday] + 6 + days.count()) % 7 + 1;
    bytes_[kDate] = to_bcd(static_cast<unsigned>(after.day()));
    bytes_[kMonth] = to_bcd(static_cast<unsigned>(after.month()));
    bytes_[kYear] = to_bcd(static_cast<int>(after.year()) % 100);
  }

  // As at first power-up: halted at the start of 2000.
  std::array<uint8_t, 64> bytes_{kHalted, 0, 0, 1, 1, 1, 0, 0x03};
  Time last_tick_{};
  uint8_t pointer_ = 0;
  bool expects_pointer_ = false;
};

const Model<Ds1307> kModel("dallas,ds1307");

}  // namespace
}  // namespace drydock::soc
