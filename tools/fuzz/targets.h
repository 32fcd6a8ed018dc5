#pragma once

#include <functional>

#include "soc/bytes.h"

namespace drydock::fuzz {

// Runs the fuzzer, which calls this function with each input. It does not return.
using Loop = std::function<void(std::function<void(soc::Bytes)>)>;

// A parser may throw an InputError. Anything else that goes wrong is a fault.
void capture(soc::Bytes input);
void elf(soc::Bytes input);
void boot_image(soc::Bytes input);
void kbuild(soc::Bytes input);
void script(soc::Bytes input);

// These boot a board, and loop inside it.
void frames(const Loop& loop);
void fat(const Loop& loop);

}  // namespace drydock::fuzz
