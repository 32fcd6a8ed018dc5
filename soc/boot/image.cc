#include "soc/boot/image.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "soc/error.h"

namespace drydock::soc {
namespace {

constexpr uint8_t kDcdTag = 0xd2, kWriteTag = 0xcc, kCheckTag = 0xcf, kNopTag = 0xc0;
constexpr size_t kLongestDcd = 1768;

// The blocks that the ROM lets a DCD write to.
constexpr std::array<AddressRange, 5> kWritable{{
    {PhysAddr{0x0090'7000}, 0x1'1000},     // The free part of the on-chip RAM.
    {PhysAddr{0x020c'4000}, 0x5000},       // The clocks.
    {PhysAddr{0x020e'0000}, 0x8000},       // The pads.
    {PhysAddr{0x021b'0000}, 0xc000},       // The memory controllers.
    {PhysAddr{0x8000'0000}, 0x7fff'8000},  // DDR.
}};

// Its length is big-endian, and counts the header itself.
struct Header {
  uint8_t tag;
  std::array<uint8_t, 2> length_bytes;
  uint8_t parameter;

  size_t length() const { return load_be16(length_bytes.data()); }
};

struct Ivt {
  Header header;
  uint32_t entry, reserved, dcd, boot_data, self, csf, reserved_too;
};

struct BootData {
  uint32_t start, length, plugin;
};

void require(bool holds, std::string_view field, const std::string& otherwise) {
  if (!holds) throw InputError(fmt::format("{} {}", field, otherwise));
}

void check_header(const Header& header, const std::string& name, uint8_t tag) {
  require(header.tag == tag, name + " tag",
          fmt::format("is {:#04x}, not {:#04x}", header.tag, tag));
  require(header.parameter >> 4 == 4, name + " version",
          fmt::format("is {:#04x}, not 0x4N", header.parameter));
}

void parse_command(Bytes bytes, const std::string& name, std::vector<DcdCommand>& commands) {
  const auto header = load<Header>(bytes.data());
  const uint32_t width = header.parameter & 7, flags = header.parameter >> 3 & 3;
  const bool writes = header.tag == kWriteTag;
  require(width == 1 || width == 2 || width == 4, name + " width",
          fmt::format("is {} bytes, not 1, 2 or 4", width));
  require(writes ? bytes.size() % 8 == 4 : bytes.size() == 12 || bytes.size() == 16,
          name + " length", fmt::format("is {}, which leaves part of an entry", bytes.size()));
  using enum DcdCommand::Kind;
  const DcdCommand::Kind kind =
      writes ? std::array{kWrite, kClear, kWrite, kSet}[flags]
             : std::array{kAwaitAllClear, kAwaitAnyClear, kAwaitAllSet, kAwaitAnySet}[flags];
  for (size_t at = sizeof header; at + 8 <= bytes.size(); at += 8) {
    DcdCommand& added = commands.emplace_back(
        DcdCommand{kind, width, PhysAddr{load_be32(&bytes[at])}, load_be32(&bytes[at + 4])});
    if (!writes && bytes.size() == 16) added.polls = load_be32(&bytes[12]);
    const std::string address = fmt::format("{} address {:#010x}", name, raw(added.address));
    require(raw(added.address) % width == 0, address, "is not aligned");
    require(!writes || std::ranges::any_of(
                           kWritable,
                           [&](const AddressRange& each) { return each.contains(added.address); }),
            address, "is not one that the ROM lets a DCD write to");
    require(width == 4 || !(added.value >> 8 * width), name + " value",
            fmt::format("{:#x} is wider than the access", added.value));
  }
}

std::vector<DcdCommand> parse_dcd(Bytes rest) {
  const auto header = load<Header>(rest.data());
  check_header(header, "DCD", kDcdTag);
  const size_t longest = std::min(kLongestDcd, rest.size());
  require(header.length() >= sizeof header && header.length() <= longest, "DCD length",
          fmt::format("is {}, not from 4 to {}", header.length(), longest));
  std::vector<DcdCommand> commands;
  rest = rest.first(header.length()).subspan(sizeof header);
  for (int number = 1; !rest.empty(); ++number) {
    const std::string name = fmt::format("DCD command {}:", number);
    require(rest.size() >= sizeof header, "DCD length", "ends inside a command");
    const auto command = load<Header>(rest.data());
    require(command.tag == kWriteTag || command.tag == kCheckTag || command.tag == kNopTag,
            name + " tag",
            fmt::format("is {:#04x}, which is not a write, a check or a NOP", command.tag));
    require(command.length() >= sizeof header && command.length() <= rest.size(), name + " length",
            fmt::format("is {}, and {} bytes of the DCD are left", command.length(), rest.size()));
    if (command.tag != kNopTag) parse_command(rest.first(command.length()), name, commands);
    rest = rest.subspan(command.length());
  }
  return commands;
}

}  // namespace

BootImage parse_boot_image(Bytes start, uint32_t ivt_offset) {
  require(start.size() >= ivt_offset + sizeof(Ivt), "IVT",
          fmt::format("at offset {:#x} is past the end of the image", ivt_offset));
  const auto ivt = load<Ivt>(&start[ivt_offset]);
  check_header(ivt.header, fmt::format("IVT at offset {:#x}:", ivt_offset), kIvtTag);
  require(ivt.header.length() == sizeof ivt, "IVT length",
          fmt::format("is {}, not 32", ivt.header.length()));
  const auto follow = [&](uint32_t pointer, size_t size, const char* field) {
    const uint32_t offset = pointer - ivt.self + ivt_offset;
    require(uint64_t{offset} + size <= start.size(), field,
            fmt::format("{:#010x} is too far from IVT self, {:#010x}, for the ROM to have read it",
                        pointer, ivt.self));
    return start.subspan(offset);
  };

  const auto data = load<BootData>(follow(ivt.boot_data, sizeof(BootData), "IVT boot_data").data());
  require(!data.plugin, "boot data plugin", "is set, and plug-ins are not supported");
  require(ivt.self - data.start == ivt_offset, "boot data start",
          fmt::format("puts the IVT at offset {:#x}, and this medium has it at {:#x}",
                      ivt.self - data.start, ivt_offset));
  BootImage image{PhysAddr{ivt.entry}, {PhysAddr{data.start}, data.length}};
  require(data.length > ivt_offset, "boot data length",
          fmt::format("is {}, which does not reach the IVT", data.length));
  require(image.load.contains(image.entry), "IVT entry",
          fmt::format("{:#010x} is outside the {} bytes at {:#010x} that are loaded", ivt.entry,
                      data.length, data.start));
  if (ivt.dcd) image.dcd = parse_dcd(follow(ivt.dcd, sizeof(Header), "IVT dcd"));
  return image;
}

}  // namespace drydock::soc
