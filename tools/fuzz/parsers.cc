#include "fs/exec/elf.h"
#include "soc/boot/image.h"
#include "tools/drydock/build/plan.h"
#include "tools/drydock/host/memory_file.h"
#include "tools/drydock/replay/survey.h"
#include "tools/drydock/shell/syntax.h"
#include "tools/fuzz/targets.h"

namespace drydock::fuzz {
namespace {

std::string_view text(soc::Bytes input) {
  return {reinterpret_cast<const char*>(input.data()), input.size()};
}

}  // namespace

void capture(soc::Bytes input) {
  const MemoryFile file;
  if (write(file.fd(), input.data(), input.size()) != std::ssize(input)) std::abort();
  Feed feed({"/proc/self/fd/" + std::to_string(file.fd())});
  Identity identity;
  complete_identity(identity, feed);
  for (InputFrame frame; feed.next(frame);) {
    if (frame.fate.empty()) std::ignore = Packet(frame.bytes).segment();
  }
}

void elf(soc::Bytes input) {
  for (const uint64_t file_size : {input.size(), size_t{1} << 30})
    parse_elf(input, file_size, UINT32_MAX);
}

void boot_image(soc::Bytes input) { soc::parse_boot_image(input, 0); }

// GNU make reads the file itself, and could be made to run anything. Ours is what comes after.
void kbuild(soc::Bytes input) {
  plan_from_kbuild("drivers/net/enet",
                   [input](const fs::path&) { return std::string(text(input)); });
}

void script(soc::Bytes input) { shell::parse_script(text(input), "input"); }

}  // namespace drydock::fuzz
