#include "tools/drydock/capture/writer.h"

#include <pcap/pcap.h>

namespace drydock {
namespace {

constexpr uint32_t kSnapshotLength = 262'144;

// draft-ietf-opsawg-pcapng
constexpr uint32_t kSectionHeader = 0x0a0d'0d0a;
constexpr uint32_t kInterfaceDescription = 1;
constexpr uint32_t kEnhancedPacket = 6;
constexpr uint32_t kByteOrderMagic = 0x1a2b'3c4d;
constexpr uint32_t kVersion = 1;
constexpr uint32_t kUnknown = UINT32_MAX;
constexpr uint32_t kResolutionOption = 1 << 16 | 9;  // One byte long.
constexpr uint32_t kNanoseconds = 9;
constexpr uint32_t kEndOfOptions = 0;

}  // namespace

CaptureWriter::CaptureWriter(const fs::path& path) : file_(path) {
  if (path.extension() == ".pcapng") {
    write_block(kSectionHeader, {kByteOrderMagic, kVersion, kUnknown, kUnknown});
    write_block(kInterfaceDescription,
                {DLT_EN10MB, kSnapshotLength, kResolutionOption, kNanoseconds, kEndOfOptions});
    return;
  }
  // The dumper is only the stream under another name, so the file remains ours to close.
  pcap_t* format =
      pcap_open_dead_with_tstamp_precision(DLT_EN10MB, kSnapshotLength, PCAP_TSTAMP_PRECISION_NANO);
  dumper_ = pcap_dump_fopen(format, file_.stream());
  pcap_close(format);
}

void CaptureWriter::write_block(uint32_t type, std::initializer_list<uint32_t> words,
                                soc::Bytes bytes) {
  const size_t padding = -bytes.size() % sizeof(uint32_t);
  const uint32_t size = (3 + words.size()) * sizeof(uint32_t) + bytes.size() + padding;
  const auto put = [this](std::initializer_list<uint32_t> values) {
    file_.write({reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(uint32_t)});
  };
  put({type, size});
  put(words);
  if (!bytes.empty()) file_.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  file_.write({"\0\0\0", padding});
  put({size});
}

bool CaptureWriter::write(const CapturedFrame& frame) {
  const auto size = static_cast<uint32_t>(frame.bytes.size());
  const auto time = static_cast<uint64_t>(frame.time.count());
  if (dumper_) {
    const pcap_pkthdr header{{static_cast<time_t>(time / std::nano::den),
                              static_cast<suseconds_t>(time % std::nano::den)},
                             size,
                             size};
    pcap_dump(reinterpret_cast<u_char*>(dumper_), &header, frame.bytes.data());
  } else {
    write_block(kEnhancedPacket,
                {0, static_cast<uint32_t>(time >> 32), static_cast<uint32_t>(time), size, size},
                frame.bytes);
  }
  return !file_.failed();
}

}  // namespace drydock
