#include "tools/drydock/capture/input.h"

#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>

#include "soc/error.h"

namespace drydock {
namespace {

constexpr size_t kBufferSize = 64 << 10;

}  // namespace

// zlib passes a file that is not gzip straight through.
Input::Input(const fs::path& path)
    : file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"), gzclose),
      buffer_(kBufferSize) {
  if (!file_) throw_file_error(path);
}

bool Input::fill(size_t wanted) {
  size_t held = unread_.size();
  if (held) std::memmove(buffer_.data(), unread_.data(), held);
  buffer_.resize(std::max(buffer_.size(), wanted));
  int count = 1;
  while (held < wanted && (count = gzread(file_.get(), &buffer_[held], buffer_.size() - held)) > 0)
    held += count;
  unread_ = {buffer_.data(), held};
  if (count > 0) return true;

  int error = Z_OK;
  gzerror(file_.get(), &error);
  // zlib takes a stream that is cut short for one that is still being written.
  if (error == Z_BUF_ERROR) throw_truncated();
  if (error != Z_OK)
    throw InputError(error == Z_ERRNO ? std::strerror(errno) : "the gzip data is damaged");
  return false;
}

void Input::throw_truncated() { throw InputError("the file is truncated"); }

}  // namespace drydock
