#include "kernel/core/machine.h"

#include <exception>

#include "kernel/arch/arch.h"
#include "kernel/check/checkers.h"
#include "kernel/check/watchdog.h"
#include "kernel/irq/softirq.h"
#include "kernel/lib/printk.h"
#include "kernel/lib/random.h"
#include "kernel/mm/memory.h"
#include "kernel/model/model.h"
#include "kernel/of/of.h"
#include "kernel/sched/scheduler.h"
#include "kernel/time/time.h"
#include "soc/board.h"

namespace drydock {
namespace {

soc::Board* the_board;

void start_subsystems() {
  start_checkers();
  init_device_tree();
  init_gic();
  init_timers();
  init_softirqs();
  init_watchdog();
  init_device_model();
}

}  // namespace

soc::Board& board() { return *the_board; }

void run_kernel(soc::Board& board, uint64_t seed, const std::function<void()>& init) {
  the_board = &board;
  cpu.clock = &board.clock();
  board.cpu_irq() = soc::IrqLine([](bool asserted) { cpu.irq_asserted = asserted; });
  seed_random(seed);
  init_pages(board.dram());

  std::exception_ptr thrown;
  run_scheduler([&] {
    try {
      start_subsystems();
      init();
    } catch (...) {
      thrown = std::current_exception();
    }
    halt();
  });
  stop_checkers();
  flush_printk();
  if (thrown) std::rethrow_exception(thrown);
}

void halt() { stop_scheduler(); }

void stop_board(const char* why) {
  board().reset(why);
  halt();
}

}  // namespace drydock
