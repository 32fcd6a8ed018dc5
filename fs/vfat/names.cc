#include "fs/vfat/names.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <bit>

#include "fs/vfat/volume.h"
#include "linux/unaligned.h"

namespace drydock::vfat {
namespace {

constexpr std::array<size_t, 13> kLetterOffsets{1, 3, 5, 7, 9, 14, 16, 18, 20, 22, 24, 28, 30};
constexpr size_t kChecksumAt = 13;
constexpr u8 kLastPart = 0x40;

// Empty if the text is not valid.
std::string convert(std::string text, const char* from, const char* to) {
  std::string result(4 * text.size(), '\0');
  char *in = text.data(), *out = result.data();
  size_t in_left = text.size(), out_left = result.size();
  iconv_t converter = iconv_open(to, from);
  const bool failed = iconv(converter, &in, &in_left, &out, &out_left) == static_cast<size_t>(-1);
  iconv_close(converter);
  return result.substr(0, failed ? 0 : result.size() - out_left);
}

u8 checksum(const Slot& own) {
  u8 sum = 0;
  for (size_t i = 0; i < kShortLength; ++i) sum = std::rotr(sum, 1) + own[i];
  return sum;
}

std::string short_letters(std::string_view text) {
  std::string letters;
  for (const unsigned char each : text) {
    if (each != ' ' && each != '.')
      letters +=
          each > '~' || std::strchr("+,;=[]", each) ? '_' : static_cast<char>(std::toupper(each));
  }
  return letters;
}

}  // namespace

std::string folded(std::string_view name) {
  std::string key(name.substr(0, name.find_last_not_of('.') + 1));
  for (char& each : key) each = static_cast<char>(std::tolower(static_cast<unsigned char>(each)));
  return key;
}

std::string short_name(const Slot& slot) {
  const auto part = [&](size_t start, size_t length, u8 lower_case) {
    std::string text(&slot[start], &slot[start + length]);
    text.erase(text.find_last_not_of(' ') + 1);
    return slot[kCaseAt] & lower_case ? folded(text) : text;
  };
  std::string name = part(0, 8, 0x08);
  if (slot[0] == 0x05) name[0] = static_cast<char>(kDeleted);
  if (const std::string extension = part(8, 3, 0x10); !extension.empty()) name += "." + extension;
  return std::ranges::all_of(name, [](u8 each) { return each < 0x80; })
             ? name
             : convert(name, "CP437", "UTF-8");
}

std::pair<std::string, size_t> long_name(std::span<const Slot> slots) {
  std::string units;
  bool ended = false;
  for (size_t order = 1; order < slots.size(); ++order) {
    const Slot& part = slots[slots.size() - 1 - order];
    if (!is_name_part(part) || (part[0] & ~kLastPart) != static_cast<int>(order) ||
        part[kChecksumAt] != checksum(slots.back()))
      break;
    for (const size_t at : kLetterOffsets) {
      if (!(ended = ended || !get_unaligned_le16(&part[at])))
        units.append(&part[at], &part[at] + 2);
    }
    if (part[0] & kLastPart) return {convert(units, "UTF-16LE", "UTF-8"), order};
  }
  return {};
}

std::vector<Slot> make_slots(std::string_view name, Slot own,
                             const std::function<bool(const std::string&)>& is_taken) {
  name = name.substr(0, folded(name).size());
  std::string units = convert(std::string(name), "UTF-8", "UTF-16LE");
  if (units.empty() || name.ends_with(' ') || std::ranges::any_of(name, [](u8 each) {
        return each < ' ' || std::strchr("\"*:<>?\\|", each);
      }))
    throw Error{-EINVAL};

  const size_t last_dot = name.rfind('.');
  const size_t dot =
      last_dot != name.npos && last_dot > name.find_first_not_of(". ") ? last_dot : name.size();
  const std::string base = short_letters(name.substr(0, dot)),
                    extension = short_letters(name.substr(dot));
  const auto name_it = [&](const std::string& tail) {
    std::ranges::copy(
        fmt::format("{:8}{:3}", base.substr(0, 8 - tail.size()) + tail, extension.substr(0, 3)),
        own.begin());
    return short_name(own);
  };
  own[kCaseAt] = 0;
  if (name_it("") == name) return {own};
  if (folded(name_it("")) != folded(name)) {
    // After a few numbers comes a hash, so that many similar names do not all try the same ones.
    for (size_t n = 1; is_taken(name_it(
             n < 10
                 ? fmt::format("~{}", n)
                 : fmt::format("{:05X}~1", (std::hash<std::string_view>()(name) + n) & 0xfffff)));
         ++n) {
    }
  }

  const size_t count = DIV_ROUND_UP(units.size() / 2, kLetterOffsets.size());
  units.append(2, '\0').append(2 * kLetterOffsets.size(), '\xff');
  std::vector<Slot> slots;
  for (size_t order = count; order; --order) {
    Slot& part = slots.emplace_back();
    part[0] = order | (order == count ? kLastPart : 0);
    part[kAttributesAt] = 0x0f;
    part[kChecksumAt] = checksum(own);
    for (size_t i = 0; i < kLetterOffsets.size(); ++i)
      std::memcpy(&part[kLetterOffsets[i]], &units[2 * ((order - 1) * kLetterOffsets.size() + i)],
                  2);
  }
  slots.push_back(own);
  return slots;
}

}  // namespace drydock::vfat
