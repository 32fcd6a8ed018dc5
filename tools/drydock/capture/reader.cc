#include "tools/drydock/capture/reader.h"

#include <fmt/core.h>
#include <stdio_ext.h>
#include <unistd.h>
#include <zlib.h>

#include "soc/error.h"
#include "tools/drydock/capture/pcapng.h"

namespace drydock {
namespace {

constexpr size_t kBufferSize = 64 << 10;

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

CaptureReader::CaptureReader(fs::path path) : path_(std::move(path)), buffer_(kBufferSize) {
  Stream stream(open_decompressed(path_), std::fclose);
  setvbuf(stream.get(), buffer_.data(), _IOFBF, buffer_.size());
  __fsetlocking(stream.get(), FSETLOCKING_BYCALLER);
  const int first = std::ungetc(std::fgetc(stream.get()), stream.get());
  if (first == EOF && !std::ferror(stream.get()))
    throw InputError(path_.string() + ": the file is empty");
  try {
    format_ = (first == pcapng::kSectionHeader >> 24 ? open_pcapng : open_pcap)(std::move(stream));
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}: not a pcap or pcapng capture ({})", path_.string(), error.what()));
  }
}

bool CaptureReader::next(CapturedFrame& frame) {
  try {
    if (format_ && format_->next(frame)) [[likely]] {
      ++frames_read_;
      return true;
    }
  } catch (const InputError& error) {
    damage_ = fmt::format("{}: cannot read past frame {}: {}", path_.string(), frames_read_,
                          error.what());
  }
  format_.reset();
  return false;
}

}  // namespace drydock
