#include <dlfcn.h>

#include <csignal>

#include "soc/cpu/plug_in/plug_in.h"
#include "soc/error.h"

namespace drydock::soc::arm {
namespace {

// dynarmic takes SIGSEGV and the signal stack as it loads, for a feature that is not used here.
const PlugIn& load() {
  struct sigaction handler{};
  stack_t stack{};
  sigaction(SIGSEGV, nullptr, &handler);
  sigaltstack(nullptr, &stack);
  void* library = dlopen((plug_in_folder + "/arm.so").c_str(), RTLD_LAZY);
  if (!library) throw InputError(std::string("the ARM CPU cannot be loaded: ") + dlerror());
  sigaction(SIGSEGV, &handler, nullptr);
  sigaltstack(&stack, nullptr);
  return *static_cast<const PlugIn*>(dlsym(library, "drydock_arm"));
}

const PlugIn& plug_in() {
  static const PlugIn& loaded = load();
  return loaded;
}

}  // namespace

std::unique_ptr<Core> make_core(const CoreOptions& options, Bus& bus) {
  const PlugIn& loaded = plug_in();
  try {
    return loaded.make_core(options, bus);
  } catch (const std::exception& error) {
    throw InputError(std::string("the host has no memory for the ARM CPU: ") + error.what());
  }
}

std::string disassemble(Isa isa, bool thumb, uint64_t address, std::span<const uint8_t> code) {
  return plug_in().disassemble(isa, thumb, address, code);
}

}  // namespace drydock::soc::arm
