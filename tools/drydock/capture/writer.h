// Writes a capture of Ethernet frames with nanosecond times: pcapng if the name ends so, or else
// pcap.
#pragma once

#include "tools/drydock/capture/reader.h"

struct pcap_dumper;

namespace drydock {

class CaptureWriter {
 public:
  explicit CaptureWriter(const fs::path& path);

  // False once writing has failed; commit() then says why.
  bool write(const CapturedFrame& frame);
  void commit() { file_.commit(); }

 private:
  void write_block(uint32_t type, std::initializer_list<uint32_t> words, soc::Bytes bytes = {});

  OutputFile file_;
  pcap_dumper* dumper_ = nullptr;  // Null for pcapng, which libpcap cannot write.
};

}  // namespace drydock
