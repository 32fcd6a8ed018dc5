// Boots the kernel on a board. A process runs one kernel, once, because drivers have globals.
#pragma once

#include <cstdint>
#include <functional>

namespace drydock {

namespace soc {
class Board;
}

// Boots, and runs `init` as the first task until it returns or the kernel halts. What `init` throws
// comes out of here. The other tasks are left as they are, so the board must never be destroyed.
void run_kernel(soc::Board& board, uint64_t seed, const std::function<void()>& init);

// Ends run_kernel() at once, from any context.
[[noreturn]] void halt();

// Ends it as a reset of the board does.
[[noreturn]] void stop_board(const char* why);

soc::Board& board();

}  // namespace drydock
