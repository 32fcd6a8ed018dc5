#include "soc/cpu/plug_in/plug_in.h"

#include <capstone/capstone.h>

#include "soc/cpu/plug_in/jit_core.h"

namespace drydock::soc::arm {
namespace {

std::unique_ptr<Core> make(const CoreOptions& options, Bus& bus) {
  return options.isa == Isa::kA64 ? make_a64_core(options, bus) : make_a32_core(options, bus);
}

csh open_capstone(cs_arch architecture, cs_mode mode) {
  csh handle = 0;
  cs_open(architecture, mode, &handle);
  return handle;
}

std::string text_of(Isa isa, bool thumb, uint64_t address, std::span<const uint8_t> code) {
  static const csh kArm = open_capstone(CS_ARCH_ARM, CS_MODE_ARM);
  static const csh kThumbs = open_capstone(CS_ARCH_ARM, CS_MODE_THUMB);
  static const csh kArm64 = open_capstone(CS_ARCH_ARM64, CS_MODE_ARM);
  const csh handle = isa == Isa::kA64 ? kArm64 : thumb ? kThumbs : kArm;
  cs_insn* decoded = nullptr;
  if (!cs_disasm(handle, code.data(), code.size(), address, 1, &decoded)) return "(undefined)";
  std::string text = decoded->mnemonic;
  if (*decoded->op_str) text += std::string(" ") + decoded->op_str;
  cs_free(decoded, 1);
  return text;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const PlugIn drydock_arm{make, text_of};

}  // namespace drydock::soc::arm
