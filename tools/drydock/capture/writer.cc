#include "tools/drydock/capture/writer.h"

#include <utility>

#include "tools/drydock/capture/format.h"
#include "tools/drydock/capture/pcap.h"
#include "tools/drydock/capture/pcapng.h"

namespace drydock {
namespace {

using namespace pcapng;

constexpr size_t kBufferSize = 64 << 10;
constexpr uint32_t kUnknown = UINT32_MAX;
constexpr uint32_t kNanosecondDigits = 9;
constexpr auto kEthernet = static_cast<uint32_t>(LinkType::kEthernet);

constexpr uint32_t option(Option code, uint32_t size) { return size << 16 | code; }
constexpr uint32_t padded(size_t size) { return (size + 3) / 4 * 4; }

}  // namespace

inline uint8_t* CaptureWriter::extend(size_t size) {
  if (used_ + size > buffer_.size()) [[unlikely]] {
    flush();
    buffer_.resize(std::max({buffer_.size(), kBufferSize, size}));
  }
  return buffer_.data() + std::exchange(used_, used_ + size);
}

void CaptureWriter::flush() {
  if (used_) file_.write({reinterpret_cast<const char*>(buffer_.data()), std::exchange(used_, 0)});
  is_good_ = !file_.failed();
}

void CaptureWriter::commit() {
  flush();
  file_.commit();
}

CaptureWriter::CaptureWriter(const fs::path& path)
    : file_(path), is_pcapng_(path.extension() == ".pcapng") {
  if (is_pcapng_) {
    write_block(kSectionHeader, {kByteOrderMagic, kMajorVersion, kUnknown, kUnknown});
    write_block(kInterfaceDescription,
                {kEthernet, kLongestCapturedFrame, option(kTimeResolution, 1), kNanosecondDigits,
                 kEndOfOptions});
  } else {
    const pcap_file::Header header{pcap_file::kNanoseconds,
                                   pcap_file::kMajorVersion,
                                   pcap_file::kMinorVersion,
                                   0,
                                   0,
                                   kLongestCapturedFrame,
                                   kEthernet};
    soc::store(extend(sizeof header), header);
  }
}

void CaptureWriter::put(std::initializer_list<uint32_t> words) {
  put_padded(words.begin(), words.size() * sizeof(uint32_t));
}

void CaptureWriter::put_padded(const void* bytes, size_t size) {
  if (!size) return;
  uint8_t* to = extend(padded(size));
  soc::store<uint32_t>(to + padded(size) - 4, 0);
  std::memcpy(to, bytes, size);
}

void CaptureWriter::write_block(uint32_t type, std::initializer_list<uint32_t> words) {
  const uint32_t size = (3 + words.size()) * sizeof(uint32_t);
  put({type, size});
  put(words);
  put({size});
}

bool CaptureWriter::write(soc::Time time, soc::Bytes frame, Direction direction,
                          std::string_view comment) {
  const auto size = static_cast<uint32_t>(frame.size());
  const auto ticks = static_cast<uint64_t>(time.count());
  if (is_pcapng_) {
    write_packet_block(ticks, frame, direction, comment);
  } else {
    const pcap_file::Record record{static_cast<uint32_t>(ticks / std::nano::den),
                                   static_cast<uint32_t>(ticks % std::nano::den), size, size};
    uint8_t* to = extend(sizeof record + size);
    soc::store(to, record);
    soc::copy(frame, to + sizeof record);
  }
  return is_good_;
}

void CaptureWriter::write_packet_block(uint64_t ticks, soc::Bytes frame, Direction direction,
                                       std::string_view comment) {
  constexpr uint32_t kFixedSize = 11 * sizeof(uint32_t);
  const auto size = static_cast<uint32_t>(frame.size());
  const uint32_t block_size =
      kFixedSize + padded(size) + (comment.empty() ? 0 : 4 + padded(comment.size()));
  put({kEnhancedPacket, block_size, 0, static_cast<uint32_t>(ticks >> 32),
       static_cast<uint32_t>(ticks), size, size});
  put_padded(frame.data(), size);
  if (!comment.empty()) put({option(kComment, comment.size())});
  put_padded(comment.data(), comment.size());
  put({option(kPacketFlags, 4), static_cast<uint32_t>(direction), kEndOfOptions, block_size});
}

}  // namespace drydock
