#include "tools/drydock/capture/writer.h"

#include <pcap/pcap.h>

#include "tools/drydock/capture/format.h"
#include "tools/drydock/capture/pcapng.h"

namespace drydock {
namespace {

using namespace pcapng;

constexpr uint32_t kUnknown = UINT32_MAX;
constexpr uint32_t kNanoseconds = 9;

constexpr uint32_t option(Option code, uint32_t size) { return size << 16 | code; }
constexpr uint32_t padded(size_t size) { return (size + 3) / 4 * 4; }

}  // namespace

CaptureWriter::CaptureWriter(const fs::path& path) : file_(path) {
  if (path.extension() == ".pcapng") {
    write_block(kSectionHeader, {kByteOrderMagic, kMajorVersion, kUnknown, kUnknown});
    write_block(kInterfaceDescription, {DLT_EN10MB, kLongestCapturedFrame,
                                        option(kTimeResolution, 1), kNanoseconds, kEndOfOptions});
    return;
  }
  // The dumper is only the stream under another name, so the file remains ours to close.
  pcap_t* format = pcap_open_dead_with_tstamp_precision(DLT_EN10MB, kLongestCapturedFrame,
                                                        PCAP_TSTAMP_PRECISION_NANO);
  dumper_ = pcap_dump_fopen(format, file_.stream());
  pcap_close(format);
}

void CaptureWriter::put(std::initializer_list<uint32_t> words) {
  put_padded(words.begin(), words.size() * sizeof(uint32_t));
}

void CaptureWriter::put_padded(const void* bytes, size_t size) {
  if (size) file_.write({static_cast<const char*>(bytes), size});
  file_.write({"\0\0\0", padded(size) - size});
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
  if (dumper_) {
    const pcap_pkthdr header{{static_cast<time_t>(ticks / std::nano::den),
                              static_cast<suseconds_t>(ticks % std::nano::den)},
                             size,
                             size};
    pcap_dump(reinterpret_cast<u_char*>(dumper_), &header, frame.data());
    return !file_.failed();
  }
  constexpr uint32_t kFixedSize = 11 * sizeof(uint32_t);
  const uint32_t block_size =
      kFixedSize + padded(size) + (comment.empty() ? 0 : 4 + padded(comment.size()));
  put({kEnhancedPacket, block_size, 0, static_cast<uint32_t>(ticks >> 32),
       static_cast<uint32_t>(ticks), size, size});
  put_padded(frame.data(), size);
  if (!comment.empty()) put({option(kComment, comment.size())});
  put_padded(comment.data(), comment.size());
  put({option(kPacketFlags, 4), static_cast<uint32_t>(direction), kEndOfOptions, block_size});
  return !file_.failed();
}

}  // namespace drydock
