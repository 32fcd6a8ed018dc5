// How a trace or a debugger follows ARM code, with or without a kernel under it.
#pragma once

#include <vector>

#include "soc/cpu/core.h"

namespace drydock::soc::arm {

// One thread of execution, at rest between two instructions.
class Target {
 public:
  virtual ~Target() = default;
  virtual Isa isa() const = 0;
  virtual Registers& registers() = 0;
  // Both are 0 on bare metal.
  virtual int process() const { return 0; }
  virtual int thread() const { return 0; }
  // By the program's own addresses. Code may be written too.
  virtual bool peek(uint64_t address, std::span<uint8_t> bytes) = 0;
  virtual bool poke(uint64_t address, std::span<const uint8_t> bytes) = 0;
  // What the program was started with, from which a debugger learns where it was loaded.
  virtual std::string auxiliary_vector() const { return {}; }
  virtual void kill() = 0;
};

class Inspector {
 public:
  virtual ~Inspector() = default;
  virtual void before_instruction(Target& target) = 0;
  // The instruction at the pc has failed. `signal` is what Linux would send for that.
  virtual void faulted(Target& target, int signal) {}
  // `status` is as wait() gives it.
  virtual void exited(int process, int status) {}
};

// While there are any, ARM code runs one instruction at a time.
inline std::vector<Inspector*> inspectors;

}  // namespace drydock::soc::arm
