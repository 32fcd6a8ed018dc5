// drydock_fuzz TARGET [libFuzzer's arguments]
#include <cstdlib>
#include <map>
#include <string>

#include "soc/error.h"
#include "tools/fuzz/targets.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*test)(const uint8_t*, size_t));

int main(int argc, char** argv) {
  using namespace drydock;
  const std::string name = argc > 1 ? argv[1] : "";
  const fuzz::Loop loop = [&](std::function<void(soc::Bytes)> given) {
    static const auto target = std::move(given);
    --argc;
    *++argv = program_invocation_name;
    std::_Exit(LLVMFuzzerRunDriver(&argc, &argv, [](const uint8_t* data, size_t size) {
      try {
        target({data, size});
      } catch (const InputError&) {
        return 0;
      }
      return 0;
    }));
  };
  const std::map<std::string, void (*)(soc::Bytes)> parsers{{"capture", fuzz::capture},
                                                            {"elf", fuzz::elf},
                                                            {"boot", fuzz::boot_image},
                                                            {"kbuild", fuzz::kbuild},
                                                            {"script", fuzz::script}};
  if (parsers.contains(name)) loop(parsers.at(name));
  if (name == "frames") fuzz::frames(loop);
  if (name == "fat") fuzz::fat(loop);
  // There is no such target, or its kernel has halted.
  std::abort();
}
