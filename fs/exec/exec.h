#pragma once

#include "fs/exec/elf.h"
#include "fs/vfs.h"

namespace drydock {

struct ExecRequest {
  std::string name;
  std::vector<std::string> arguments;
  std::vector<std::string> environment;
};

// Replaces the running process's memory with a program, which run_user() then runs. Gives 0 or a
// negative errno, and sets `why` if there is more to say than that does.
int sys_execve(ExecRequest request, std::string& why);

// For sys_execve().

struct Executable {
  FileRef opened;
  ElfProgram elf;
};

// Fills the running task's empty address space and sets its registers. False if memory runs out.
bool load_image(const Executable& program, const Executable* interpreter,
                const ExecRequest& request);

}  // namespace drydock
