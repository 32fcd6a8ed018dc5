// Reads pcapng. libpcap refuses files whose interfaces or sections differ from each other, which
// is what merging captures gives.
#include "tools/drydock/capture/pcapng.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "soc/error.h"
#include "tools/drydock/capture/format.h"

namespace drydock {
namespace {

using namespace pcapng;

constexpr uint32_t kLongestBlock = 16 << 20;
constexpr size_t kMostInterfaces = 65'536;
constexpr size_t kFraming = 12;  // The type, and the length before and after.
constexpr int64_t kLatestSecond = UINT32_MAX;

struct Interface {
  LinkType link;
  uint32_t snapshot_length;
  uint64_t ticks_per_second = 1'000'000;
  int64_t offset_seconds = 0;
  uint8_t fcs_size = 0;

  soc::Time time_of(uint64_t ticks) const {
    // A 128-bit division is slow, and the usual resolutions need none.
    const __int128 time =
        __int128{offset_seconds} * std::nano::den +
        (std::nano::den % ticks_per_second ? __int128{ticks} * std::nano::den / ticks_per_second
                                           : __int128{ticks} * (std::nano::den / ticks_per_second));
    return soc::Time(std::clamp<__int128>(time, 0, kLatestSecond * std::nano::den));
  }
};

class Pcapng : public CaptureFormat {
 public:
  explicit Pcapng(Input input) : input_(std::move(input)) {
    if (soc::load<uint32_t>(input_.peek(kFraming).data()) != kSectionHeader)
      throw InputError("unknown file format");
    read_block();
    start_section();
  }

  bool next(CapturedFrame& frame) override {
    while (!input_.at_end()) {
      switch (const uint32_t type = read_block()) {
        case kSectionHeader: start_section(); break;
        case kInterfaceDescription: add_interface(); break;
        case kSimplePacket: frame = simple_packet(); return true;
        case kObsoletePacket:
        case kEnhancedPacket:
          frame = packet(interface(type == kEnhancedPacket ? at<uint32_t>(0) : at<uint16_t>(0)));
          return true;
        default: break;
      }
    }
    return false;
  }

 private:
  template <class T>
  T decode(const uint8_t* from) const {
    std::array<uint8_t, sizeof(T)> bytes{};
    std::copy_n(from, sizeof(T), bytes.begin());
    if (swapped_) std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
  }

  soc::Bytes part(size_t offset, size_t size) const {
    if (offset + size > body_.size()) throw InputError("a block is shorter than what it holds");
    return body_.subspan(offset, size);
  }

  template <class T>
  T at(size_t offset) const {
    return decode<T>(part(offset, sizeof(T)).data());
  }

  uint32_t read_block() {
    const soc::Bytes start = input_.peek(kFraming);
    const auto type = decode<uint32_t>(start.data());
    if (type == kSectionHeader) {
      swapped_ = soc::load<uint32_t>(&start[8]) != kByteOrderMagic;
      if (decode<uint32_t>(&start[8]) != kByteOrderMagic) throw InputError("unknown byte order");
    }
    const auto size = decode<uint32_t>(&start[4]);
    if (size < kFraming || size % 4 || size > kLongestBlock) {
      throw InputError(fmt::format("a block's length is {}; it must be a multiple of 4 up to {}",
                                   size, kLongestBlock));
    }
    const soc::Bytes block = input_.take(size);
    if (decode<uint32_t>(&block[size - 4]) != size)
      throw InputError("a block's two lengths differ");
    body_ = block.subspan(8, size - kFraming);
    return type;
  }

  template <class Visit>
  void for_each_option(size_t offset, Visit visit) const {
    while (offset + 4 <= body_.size() && at<uint16_t>(offset) != kEndOfOptions) {
      const size_t size = at<uint16_t>(offset + 2);
      visit(at<uint16_t>(offset), offset + 4);
      offset += 4 + (size + 3) / 4 * 4;
    }
  }

  void start_section() {
    if (at<uint16_t>(4) != kMajorVersion)
      throw InputError(fmt::format("pcapng version {} is not known", at<uint16_t>(4)));
    interfaces_.clear();
  }

  static uint64_t ticks_per_second(uint8_t resolution) {
    const uint64_t base = resolution & 0x80 ? 2 : 10;
    uint64_t ticks = 1;
    for (int i = 0; i < (resolution & 0x7f); ++i) {
      if (__builtin_mul_overflow(ticks, base, &ticks))
        throw InputError("an interface's time resolution is too fine for 64 bits");
    }
    return ticks;
  }

  void add_interface() {
    if (interfaces_.size() == kMostInterfaces)
      throw InputError(fmt::format("a section has more than {} interfaces", kMostInterfaces));
    Interface added{LinkType{at<uint16_t>(0)}, at<uint32_t>(4)};
    for_each_option(8, [&](uint16_t code, size_t value) {
      if (code == kTimeResolution) added.ticks_per_second = ticks_per_second(at<uint8_t>(value));
      if (code == kTimeOffset) added.offset_seconds = at<int64_t>(value);
      if (code != kFcsLength) return;
      // The draft says bits and its example gives bytes, so both are in use.
      const auto length = at<uint8_t>(value);
      added.fcs_size = length < 8 ? length : length / 8;
    });
    interfaces_.push_back(added);
  }

  const Interface& interface(size_t index) const {
    if (index >= interfaces_.size())
      throw InputError(fmt::format("a frame is on interface {}, which is not described", index));
    return interfaces_[index];
  }

  // It has no time, so it follows the frame before it at once.
  CapturedFrame simple_packet() const {
    const Interface& on = interface(0);
    const auto length = at<uint32_t>(0);
    const uint32_t size = on.snapshot_length ? std::min(length, on.snapshot_length) : length;
    return {last_time_, part(4, size), length, on.link, on.fcs_size};
  }

  CapturedFrame packet(const Interface& on) {
    last_time_ = on.time_of(uint64_t{at<uint32_t>(4)} << 32 | at<uint32_t>(8));
    CapturedFrame frame{last_time_, part(20, at<uint32_t>(12)), at<uint32_t>(16), on.link,
                        on.fcs_size};
    for_each_option(20 + (frame.bytes.size() + 3) / 4 * 4, [&](uint16_t code, size_t value) {
      const uint8_t fcs_size = code == kPacketFlags ? at<uint32_t>(value) >> 5 & 0xf : 0;
      if (fcs_size) frame.fcs_size = fcs_size;
    });
    return frame;
  }

  Input input_;
  soc::Bytes body_;
  bool swapped_ = false;
  std::vector<Interface> interfaces_;
  soc::Time last_time_{};
};

}  // namespace

std::unique_ptr<CaptureFormat> open_pcapng(Input input) {
  return std::make_unique<Pcapng>(std::move(input));
}

}  // namespace drydock
