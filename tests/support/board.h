// Tests that run inside the kernel.
#pragma once

#include <gtest/gtest.h>

#include "tools/drydock/board/boot.h"

namespace drydock::test {

struct Boot {
  BoardOptions options;
  // The kinds of finding that the run is to give, in order. With any, the kernel may halt early.
  std::vector<std::string> findings;
};

// Boots a fresh board in a child process and runs `body`, which may use EXPECT and ASSERT, as its
// first task. The kernel's log is shown only if the test fails.
void on_board(const Boot& boot, const std::function<void()>& body);
inline void on_board(const std::function<void()>& body) { on_board({}, body); }

// What the kernel has logged so far. For use in such a body.
std::string kernel_log();

}  // namespace drydock::test
