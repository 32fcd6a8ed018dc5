// Tests that run inside the kernel.
#pragma once

#include <gtest/gtest.h>

#include <chrono>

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

// The rest is for use in such a body.

// What the kernel has logged so far.
std::string kernel_log();
// Lets the kernel and the hardware run.
void advance(std::chrono::nanoseconds span);
// By physical address, as the CPU would.
uint32_t read_register(uint32_t address);
void write_register(uint32_t address, uint32_t value);
// These give 0 or a negative errno. A parameter is NAME=VALUE.
int insmod(const fs::path& module, const std::vector<std::string>& parameters = {});
int rmmod(const std::string& name);

}  // namespace drydock::test
