#pragma once

#include "tests/support/host.h"

namespace drydock::test {

struct Architecture {
  std::string name;
  std::string triple;

  // Where Debian's cross C library is, which serves as a root file system.
  fs::path libraries() const { return "/usr/" + triple + "/lib"; }

  void compile(const Workspace& work, const fs::path& source,
               const Arguments& flags = {"-static"}) const {
    const ProcessResult result = run_process(
        Arguments{triple + "-gcc", "-O1", "-D_FILE_OFFSET_BITS=64", "-o", "program", source} +
            flags,
        work.path());
    ASSERT_TRUE(result.ok()) << result.errors;
  }

  // `body` is that of main().
  void compile_main(const Workspace& work, const std::string& body,
                    const Arguments& flags = {"-static"}) const {
    compile(work, work.write("main.c", "#include \"show.h\"\nint main(void) {\n" + body + "\n}\n"),
            flags + Arguments{"-I", source_path("tests/programs/guest")});
  }
};

inline std::ostream& operator<<(std::ostream& out, const Architecture& each) {
  return out << each.name;
}

inline const Architecture kArmhf{"armhf", "arm-linux-gnueabihf"},
    kArm64{"arm64", "aarch64-linux-gnu"};

}  // namespace drydock::test
