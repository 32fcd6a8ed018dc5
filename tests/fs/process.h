#pragma once

#include "fs/syscalls.h"
#include "kernel/process/process.h"
#include "tools/testing/board.h"

namespace drydock::test {

// Runs `body` in a child of the running task, and waits for it.
inline void in_child(const std::function<void()>& body) {
  int status = -1;
  sys_wait(sys_fork("test", [&body] { return body(), 0; }), status);
  EXPECT_EQ(status, 0);
}

inline void in_process(const std::function<void()>& body, const Boot& boot = {}) {
  on_board(boot, [&body] {
    init_file_systems();
    in_child(body);
  });
}

}  // namespace drydock::test
