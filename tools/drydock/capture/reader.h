// Reads a capture: pcap or pcapng, gzipped or not, whatever its name.
#pragma once

#include "soc/error.h"
#include "tools/drydock/capture/format.h"

namespace drydock {

class CaptureReader {
 public:
  // "-" is standard input. Throws an InputError if it is not a capture.
  explicit CaptureReader(fs::path path);

  // The frame stays valid until the next call. False at the end, or where the file is damaged.
  bool next(CapturedFrame& frame) {
    try {
      if (format_ && format_->next(frame)) [[likely]] {
        ++frames_read_;
        return true;
      }
    } catch (const InputError& error) {
      give_up(error.what());
    }
    format_.reset();
    return false;
  }

  // Why the file ended early, or "".
  const std::string& damage() const { return damage_; }

 private:
  void give_up(std::string_view why);

  fs::path path_;
  std::unique_ptr<CaptureFormat> format_;  // Null after the end.
  uint64_t frames_read_ = 0;
  std::string damage_;
};

}  // namespace drydock
