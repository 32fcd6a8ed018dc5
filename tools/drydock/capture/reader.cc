#include "tools/drydock/capture/reader.h"

#include <fmt/core.h>
#include <pcap/pcap.h>
#include <stdio_ext.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "soc/error.h"

namespace drydock {
namespace {

constexpr size_t kBufferSize = 64 << 10;
constexpr size_t kMostFramesHeld = 2000;
constexpr size_t kMostBytesHeld = 4 << 20;

ssize_t read_gzip(void* cookie, char* to, size_t size) {
  auto* file = static_cast<gzFile>(cookie);
  const int count = gzread(file, to, size);
  int error = Z_OK;
  // zlib takes a stream that is cut short for one that is still being written.
  if (count <= 0 && (gzerror(file, &error), error != Z_OK)) {
    if (error != Z_ERRNO) errno = EBADMSG;
    return -1;
  }
  return count;
}

// zlib passes a file that is not gzip straight through.
FILE* open_decompressed(const fs::path& path) {
  gzFile file = path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe");
  if (!file) throw_file_error(path);
  return fopencookie(file, "rb", {.read = read_gzip, .close = [](void* cookie) {
                                    return gzclose(static_cast<gzFile>(cookie));
                                  }});
}

}  // namespace

CaptureReader::CaptureReader(fs::path path)
    : path_(std::move(path)), buffer_(kBufferSize), pcap_(nullptr, pcap_close) {
  FILE* stream = open_decompressed(path_);
  setvbuf(stream, buffer_.data(), _IOFBF, buffer_.size());
  __fsetlocking(stream, FSETLOCKING_BYCALLER);
  const bool is_empty = std::ungetc(std::fgetc(stream), stream) == EOF && !std::ferror(stream);
  std::array<char, PCAP_ERRBUF_SIZE> why{};
  pcap_.reset(
      pcap_fopen_offline_with_tstamp_precision(stream, PCAP_TSTAMP_PRECISION_NANO, why.data()));
  if (!pcap_) {
    std::fclose(stream);
    if (is_empty) throw InputError(path_.string() + ": the file is empty");
    throw InputError(
        fmt::format("{}: not a pcap or pcapng capture ({})", path_.string(), why.data()));
  }
  if (const int link = pcap_datalink(pcap_.get()); link != DLT_EN10MB) {
    throw InputError(fmt::format("{}: the link type is {}, and only Ethernet can be replayed",
                                 path_.string(), pcap_datalink_val_to_description_or_dlt(link)));
  }
}

bool CaptureReader::read(CapturedFrame& frame) {
  pcap_pkthdr* header = nullptr;
  const uint8_t* bytes = nullptr;
  const int result = ended_ ? PCAP_ERROR_BREAK : pcap_next_ex(pcap_.get(), &header, &bytes);
  if (result != 1) [[unlikely]] {
    if (result == PCAP_ERROR) {
      damage_ = fmt::format("{}: cannot read past frame {}: {}", path_.string(), frames_read_,
                            pcap_geterr(pcap_.get()));
    }
    ended_ = true;
    return false;
  }
  ++frames_read_;
  // libpcap gives times after 2038 as negative. The field is unsigned.
  frame = {std::chrono::seconds(static_cast<uint32_t>(header->ts.tv_sec)) +
               soc::Time(static_cast<uint32_t>(header->ts.tv_usec)),
           {bytes, header->caplen}};
  return true;
}

bool CaptureReader::next(CapturedFrame& frame) {
  if (next_held_ == held_.size()) [[likely]]
    return read(frame);
  const Held& held = held_[next_held_++];
  frame = {held.time, soc::Bytes(held_bytes_).subspan(held.offset, held.size)};
  return true;
}

bool CaptureReader::peek(CapturedFrame& frame) {
  if (held_.size() == kMostFramesHeld || held_bytes_.size() >= kMostBytesHeld || !read(frame))
    return false;
  held_.push_back({frame.time, held_bytes_.size(), frame.bytes.size()});
  held_bytes_.insert(held_bytes_.end(), frame.bytes.begin(), frame.bytes.end());
  return true;
}

}  // namespace drydock
