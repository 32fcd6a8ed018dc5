#include "soc/boot/rom.h"

#include <fmt/core.h>

#include "soc/boot/image.h"
#include "soc/error.h"

namespace drydock::soc {
namespace {

constexpr PhysAddr kSbmr1{0x020d'8004}, kSbmr2{0x020d'801c};
constexpr AddressRange kFreeOcram{PhysAddr{0x0090'7000}, 0x1'1000};
constexpr uint32_t kInitialLoad = 4096;
// mkimage rounds an image's length up, so that may pass the end of its file by this much.
constexpr uint32_t kPadding = 2 * 4096;
constexpr uint32_t kMostPolls = 1'000'000;

// A device is read in whole units.
struct Medium {
  const char* name;
  const char* unit_name;
  uint32_t unit;
  Time unit_time;
};

Medium describe(BootDevice device) {
  switch (device) {
    case BootDevice::kSd: return {"the SD card", "sectors", 512, 41us};
    case BootDevice::kNand: return {"NAND flash", "pages", 2048, 76us};
    default: return {"NOR flash", "words", 4, 200ns};
  }
}

class Rom {
 public:
  Rom(SystemBus& bus, SdMedium& contents, const std::function<void(const std::string&)>& narrate)
      : bus_(bus),
        contents_(contents),
        narrate_(narrate),
        device_(read_pins()),
        medium_(describe(device_)) {}

  PhysAddr boot() {
    const BootImage image = read_headers();
    if (image.load.size > contents_.size() + kPadding) {
      throw InputError(fmt::format("boot data length is {}, and the image is cut short at {} bytes",
                                   image.load.size, contents_.size()));
    }
    narrate_(fmt::format("the DCD has {} commands", image.dcd.size()));
    for (const DcdCommand& command : image.dcd) {
      if (!apply(command)) break;
    }
    if (device_ == BootDevice::kNor && image.load.start == SystemBus::kNor.start) {
      narrate_("the image is linked for where it lies in NOR flash, so it runs in place");
    } else {
      copy(image.load);
    }
    narrate_(
        fmt::format("jumps to {:#010x}, in supervisor mode with interrupts masked and the MMU off",
                    raw(image.entry)));
    return image.entry;
  }

 private:
  uint32_t transfer(PhysAddr address, uint32_t width, std::optional<uint32_t> written = {}) {
    uint32_t value = written.value_or(0);
    if (!bus_.access(address, {reinterpret_cast<uint8_t*>(&value), width}, written.has_value()))
      narrate_(fmt::format("  no model answers at {:#010x}", raw(address)));
    return value;
  }

  BootDevice read_pins() {
    const uint32_t mode = transfer(kSbmr2, 4) >> 24 & 3, configuration = transfer(kSbmr1, 4) & 0xff;
    const auto device = static_cast<BootDevice>(configuration >> 4);
    narrate_(fmt::format("the pins give BOOT_MODE {} and BOOT_CFG1 {:#04x}: boot from {}", mode,
                         configuration, describe(device).name));
    return device;
  }

  // Gives the number of units.
  size_t read(MutableBytes bytes) {
    const size_t units = (bytes.size() + medium_.unit - 1) / medium_.unit;
    contents_.read(0, bytes);
    bus_.board().clock().advance(static_cast<int64_t>(units) * medium_.unit_time);
    return units;
  }

  BootImage read_headers() {
    const uint32_t offset = ivt_offset(device_);
    std::vector<uint8_t> start(offset / kInitialLoad * kInitialLoad + kInitialLoad);
    const size_t units = read(start);
    narrate_(
        device_ == BootDevice::kNor
            ? fmt::format("NOR flash is on the bus at {:#010x}, and is read there",
                          raw(SystemBus::kNor.start))
            : fmt::format("has read the first {} {} into on-chip RAM", units, medium_.unit_name));
    BootImage image = parse_boot_image(start, offset);
    narrate_(fmt::format("the IVT at offset {:#x} gives the entry point {:#010x}", offset,
                         raw(image.entry)));
    narrate_(fmt::format("the boot data puts {} bytes at {:#010x}", image.load.size,
                         raw(image.load.start)));
    return image;
  }

  bool apply(const DcdCommand& command) {
    constexpr std::array kVerbs{"write",
                                "clear",
                                "set",
                                "wait for all clear of",
                                "wait for any clear of",
                                "wait for all set of",
                                "wait for any set of"};
    const auto [kind, width, address, value, polls] = command;
    const std::string text =
        fmt::format("{} {:#010x} at {}", kVerbs[kind], value, bus_.name_of(address));
    narrate_("  " + text);
    try {
      if (kind >= DcdCommand::kAwaitAllClear) return await(command, text);
      transfer(address, width,
               kind == DcdCommand::kWrite ? value
               : kind == DcdCommand::kSet ? transfer(address, width) | value
                                          : transfer(address, width) & ~value);
    } catch (const BusHang& hang) {
      throw InputError(fmt::format("DCD command \"{}\" {}", text, hang.what()));
    }
    return true;
  }

  bool await(const DcdCommand& command, const std::string& text) {
    for (uint32_t left = std::min(command.polls.value_or(kMostPolls), kMostPolls); left; --left) {
      const uint32_t bits = transfer(command.address, command.width) & command.value;
      if (std::array{bits == 0, bits != command.value, bits == command.value,
                     bits != 0}[command.kind - DcdCommand::kAwaitAllClear])
        return true;
      if (!bus_.board().window_at(command.address)) break;
    }
    if (!command.polls)
      throw InputError(fmt::format("DCD command \"{}\" would wait for ever", text));
    narrate_("  the wait has run out, so the rest of the DCD is skipped");
    return false;
  }

  void copy(const AddressRange& to) {
    if (device_ == BootDevice::kNor && SystemBus::kNor.contains(to.start)) {
      throw InputError(fmt::format(
          "boot data start is {:#010x}; to run in place it must be {:#010x}, where the flash is",
          raw(to.start), raw(SystemBus::kNor.start)));
    }
    const bool to_ddr = bus_.board().dram().range().contains(to.start, to.size);
    if (!to_ddr && !kFreeOcram.contains(to.start, to.size)) {
      throw InputError(fmt::format(
          "boot data start {:#010x} and length {} are neither in DDR nor in the free on-chip RAM, "
          "from {:#010x} to {:#010x}",
          raw(to.start), to.size, raw(kFreeOcram.start), raw(kFreeOcram.start + kFreeOcram.size)));
    }
    try {
      const size_t units = read({bus_.memory_at(to.start).bytes, to.size});
      narrate_(fmt::format("has copied {} {} to {}", units, medium_.unit_name,
                           to_ddr ? "DDR" : "on-chip RAM"));
    } catch (const BusHang& hang) {
      throw InputError(fmt::format("after the DCD, the copy to boot data start {}", hang.what()));
    }
  }

  SystemBus& bus_;
  SdMedium& contents_;
  const std::function<void(const std::string&)>& narrate_;
  BootDevice device_;
  Medium medium_;
};

}  // namespace

PhysAddr run_boot_rom(SystemBus& bus, SdMedium& medium,
                      const std::function<void(const std::string&)>& narrate) {
  return Rom(bus, medium, narrate).boot();
}

}  // namespace drydock::soc
