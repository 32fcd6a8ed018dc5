// Between seconds since 1970 and the Gregorian calendar.
#include <chrono>

#include "linux/rtc.h"

namespace drydock {
namespace {

namespace chrono = std::chrono;

constexpr int kFirstYear = 1900;

chrono::sys_days date_of(unsigned year, unsigned month, unsigned day) {
  const chrono::year_month first =
      chrono::year(static_cast<int>(year)) / 1 + chrono::months(static_cast<int>(month) - 1);
  return chrono::sys_days(first / 1) + chrono::days(static_cast<int>(day) - 1);
}

}  // namespace

time64_t mktime64(unsigned year, unsigned month, unsigned day, unsigned hour, unsigned minute,
                  unsigned second) {
  return (date_of(year, month, day).time_since_epoch() + chrono::hours(hour) +
          chrono::minutes(minute) + chrono::seconds(second))
      .count();
}

int rtc_month_days(unsigned month, unsigned year) {
  return static_cast<int>((date_of(year, month + 2, 1) - date_of(year, month + 1, 1)).count());
}

int rtc_year_days(unsigned day, unsigned month, unsigned year) {
  return static_cast<int>((date_of(year, month + 1, day) - date_of(year, 1, 1)).count());
}

int rtc_valid_tm(const rtc_time* time) {
  const auto below = [](unsigned value, unsigned limit) { return value < limit; };
  return time->tm_year >= 70 &&
                 time->tm_year <= static_cast<int>(chrono::year::max()) - kFirstYear &&
                 below(time->tm_mon, 12) &&
                 below(time->tm_mday - 1U,
                       rtc_month_days(time->tm_mon, time->tm_year + kFirstYear)) &&
                 below(time->tm_hour, 24) && below(time->tm_min, 60) && below(time->tm_sec, 60)
             ? 0
             : -EINVAL;
}

time64_t rtc_tm_to_time64(const rtc_time* time) {
  return mktime64(time->tm_year + kFirstYear, time->tm_mon + 1, time->tm_mday, time->tm_hour,
                  time->tm_min, time->tm_sec);
}

void rtc_time64_to_tm(time64_t seconds, rtc_time* time) {
  const chrono::sys_seconds instant{chrono::seconds(seconds)};
  const auto day = chrono::floor<chrono::days>(instant);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(instant - day);
  *time = {.tm_sec = static_cast<int>(clock.seconds().count()),
           .tm_min = static_cast<int>(clock.minutes().count()),
           .tm_hour = static_cast<int>(clock.hours().count()),
           .tm_mday = static_cast<int>(static_cast<unsigned>(date.day())),
           .tm_mon = static_cast<int>(static_cast<unsigned>(date.month())) - 1,
           .tm_year = static_cast<int>(date.year()) - kFirstYear,
           .tm_wday = static_cast<int>(chrono::weekday(day).c_encoding()),
           .tm_yday = static_cast<int>((day - chrono::sys_days(date.year() / 1 / 1)).count()) + 1};
}

}  // namespace drydock
