// A filter in tcpdump's language, for Ethernet frames.
#pragma once

#include <memory>
#include <string>

#include "soc/bytes.h"

struct bpf_program;

namespace drydock {

class Filter {
 public:
  // Throws an InputError.
  explicit Filter(const std::string& text);
  bool matches(soc::Bytes frame) const;

 private:
  std::unique_ptr<bpf_program, void (*)(bpf_program*)> program_;
};

}  // namespace drydock
