// The bytes of a capture file, decompressed if it is gzipped. Frames are used where they lie in the
// buffer, since a copy through stdio would cost a tenth of a frame's time.
#pragma once

#include <memory>
#include <vector>

#include "soc/bytes.h"
#include "tools/drydock/host/files.h"

struct gzFile_s;

namespace drydock {

// Reading throws an InputError that says what is wrong, without the file's name.
class Input {
 public:
  // "-" is standard input.
  explicit Input(const fs::path& path);

  bool at_end() { return unread_.empty() && !fill(1); }
  // The next `size` bytes, which stay valid until the next call.
  soc::Bytes peek(size_t size) {
    if (unread_.size() < size && !fill(size)) [[unlikely]]
      throw_truncated();
    return unread_.first(size);
  }
  soc::Bytes take(size_t size) {
    const soc::Bytes taken = peek(size);
    unread_ = unread_.subspan(size);
    return taken;
  }

 private:
  bool fill(size_t wanted);
  [[noreturn]] static void throw_truncated();

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<uint8_t> buffer_;
  soc::Bytes unread_;
};

}  // namespace drydock
