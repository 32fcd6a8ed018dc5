// Reads classic captures.
#include "tools/drydock/capture/pcap.h"

#include <fmt/core.h>

#include "soc/error.h"
#include "tools/drydock/capture/format.h"

namespace drydock {
namespace {

using namespace pcap_file;

// Header::link also says, above the type, how many 16-bit words of FCS end each frame.
constexpr uint32_t kHasFcsLength = 1 << 26;
constexpr unsigned kFcsLengthShift = 28;

bool is_magic(uint32_t word) {
  return word == kMicroseconds || word == kNanoseconds || word == kLongRecords;
}

class Pcap : public CaptureFormat {
 public:
  explicit Pcap(Input input) : input_(std::move(input)) {
    swapped_ = !is_magic(soc::load<uint32_t>(input_.peek(sizeof(Magic)).data()));
    const uint32_t magic = in_order(soc::load<uint32_t>(input_.peek(sizeof(Magic)).data()));
    if (!is_magic(magic)) throw InputError("unknown file format");
    const auto header = soc::load<Header>(input_.take(sizeof(Header)).data());
    const uint16_t major =
        swapped_ ? __builtin_bswap16(header.major_version) : header.major_version;
    if (major != kMajorVersion)
      throw InputError(fmt::format("pcap version {} is not known", major));

    record_size_ = sizeof(Record) + (magic == kLongRecords ? 8 : 0);
    tick_ = soc::Time(magic == kNanoseconds ? 1 : 1000);
    const uint32_t link = in_order(header.link);
    link_ = static_cast<LinkType>(link & UINT16_MAX);
    if (link & kHasFcsLength) fcs_size_ = 2 * (link >> kFcsLengthShift);
  }

  bool next(CapturedFrame& frame) override {
    if (input_.at_end()) return false;
    const auto record = soc::load<Record>(input_.take(record_size_).data());
    const uint32_t size = in_order(record.size);
    if (size > kLongestCapturedFrame) [[unlikely]]
      refuse(size);
    frame.time = std::chrono::seconds(in_order(record.seconds)) + in_order(record.fraction) * tick_;
    frame.length = in_order(record.original_size);
    frame.link = link_;
    frame.fcs_size = fcs_size_;
    frame.bytes = input_.take(size);
    return true;
  }

 private:
  uint32_t in_order(uint32_t word) const { return swapped_ ? __builtin_bswap32(word) : word; }

  [[noreturn, gnu::noinline]] static void refuse(uint32_t size) {
    throw InputError(
        fmt::format("a frame's length is {}; the limit is {}", size, kLongestCapturedFrame));
  }

  Input input_;
  bool swapped_;
  size_t record_size_;
  soc::Time tick_;
  LinkType link_;
  uint8_t fcs_size_ = 0;
};

}  // namespace

std::unique_ptr<CaptureFormat> open_pcap(Input input) {
  return std::make_unique<Pcap>(std::move(input));
}

}  // namespace drydock
