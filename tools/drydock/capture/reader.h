// Reads a capture of Ethernet frames: pcap or pcapng, gzipped or not, whatever its name.
#pragma once

#include <memory>

#include "soc/bytes.h"
#include "soc/clock.h"
#include "tools/drydock/host/files.h"

struct pcap;

namespace drydock {

struct CapturedFrame {
  soc::Time time;  // Since 1970.
  soc::Bytes bytes;
};

class CaptureReader {
 public:
  // "-" is standard input. Throws an InputError if it is not a capture that can be replayed.
  explicit CaptureReader(fs::path path);

  // The frame stays valid until the next call. False at the end, or where the file is damaged.
  bool next(CapturedFrame& frame);

  // Reads one more frame ahead, which next() will still give in its turn. False at the end, or
  // when a few megabytes are being held.
  bool peek(CapturedFrame& frame);

  // Why the file ended early, or "".
  const std::string& damage() const { return damage_; }

 private:
  struct Held {
    soc::Time time;
    size_t offset;
    size_t size;
  };
  bool read(CapturedFrame& frame);

  fs::path path_;
  std::vector<char> buffer_;
  std::unique_ptr<pcap, void (*)(pcap*)> pcap_;
  std::vector<Held> held_;
  std::vector<uint8_t> held_bytes_;
  size_t next_held_ = 0;
  uint64_t frames_read_ = 0;
  bool ended_ = false;
  std::string damage_;
};

}  // namespace drydock
