#include "tools/drydock/capture/reader.h"

#include <fmt/core.h>

#include "soc/error.h"
#include "tools/drydock/capture/pcapng.h"

namespace drydock {

CaptureReader::CaptureReader(fs::path path) : path_(std::move(path)) {
  Input input(path_);
  try {
    if (!input.at_end()) {
      const bool is_pcapng = input.peek(1)[0] == pcapng::kSectionHeader >> 24;
      format_ = (is_pcapng ? open_pcapng : open_pcap)(std::move(input));
    }
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}: not a pcap or pcapng capture ({})", path_.string(), error.what()));
  }
  if (!format_) throw InputError(path_.string() + ": the file is empty");
}

void CaptureReader::give_up(std::string_view why) {
  damage_ = fmt::format("{}: cannot read past frame {}: {}", path_.string(), frames_read_, why);
}

}  // namespace drydock
