// Reads a capture: pcap or pcapng, gzipped or not, whatever its name.
#pragma once

#include "tools/drydock/capture/format.h"
#include "tools/drydock/host/files.h"

namespace drydock {

class CaptureReader {
 public:
  // "-" is standard input. Throws an InputError if it is not a capture.
  explicit CaptureReader(fs::path path);

  // The frame stays valid until the next call. False at the end, or where the file is damaged.
  bool next(CapturedFrame& frame);

  // Why the file ended early, or "".
  const std::string& damage() const { return damage_; }

 private:
  fs::path path_;
  std::vector<char> buffer_;
  std::unique_ptr<CaptureFormat> format_;  // Null after the end.
  uint64_t frames_read_ = 0;
  std::string damage_;
};

}  // namespace drydock
