// Writes a capture of Ethernet frames with nanosecond times: pcapng if the name ends so, or else
// pcap.
#pragma once

#include "soc/bytes.h"
#include "soc/clock.h"
#include "tools/drydock/host/files.h"

namespace drydock {

// As the board sees it. The values are pcapng's.
enum class Direction : uint8_t { kIn = 1, kOut = 2 };

class CaptureWriter {
 public:
  explicit CaptureWriter(const fs::path& path);

  // Only pcapng keeps the direction and the comment.
  bool is_pcapng() const { return is_pcapng_; }
  // False once writing has failed; commit() then says why.
  bool write(soc::Time time, soc::Bytes frame, Direction direction, std::string_view comment = {});
  void commit();

 private:
  // Room for this many more bytes.
  uint8_t* extend(size_t size);
  void flush();
  void write_packet_block(uint64_t ticks, soc::Bytes frame, Direction direction,
                          std::string_view comment);
  void put(std::initializer_list<uint32_t> words);
  void put_padded(const void* bytes, size_t size);
  void write_block(uint32_t type, std::initializer_list<uint32_t> words);

  OutputFile file_;
  bool is_pcapng_;
  bool is_good_ = true;
  // A call to stdio for each record costs more than the copy.
  std::vector<uint8_t> buffer_;
  size_t used_ = 0;
};

}  // namespace drydock
