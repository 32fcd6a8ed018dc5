// An interrupt line, as the files of this folder share it.
#pragma once

#include <algorithm>
#include <list>

#include "kernel/core/cpu.h"
#include "linux/irq.h"

namespace drydock {

struct IrqAction {
  unsigned irq;
  irq_handler_t handler;
  irq_handler_t thread_fn;
  unsigned long flags;
  const char* name;
  void* dev_id;
  task_struct* thread = nullptr;
  bool thread_due = false;
  bool thread_running = false;

  bool thread_busy() const { return thread_due || thread_running; }
};

struct Line : irq_desc {
  // What its chip was last told.
  enum State : uint8_t { kShutDown, kDisabled, kHeld, kOpen };

  std::list<IrqAction> actions;
  uint64_t count = 0;
  uint64_t signs_of_life = UINT64_MAX;  // When it was last looked at for a storm.
  int disabled = 0;
  int wake_users = 0;
  State state = kShutDown;
  bool chained = false;
  bool suspended = false;
  bool armed_to_wake = false;
  bool in_level_flow = false;
  bool missed_edge = false;  // One was acknowledged while the handlers could not be run.

  // Calls an operation of its chip. False if there is none.
  bool tell_chip(void (*irq_chip::*operation)(struct irq_data*)) {
    auto* call = irq_data.chip ? irq_data.chip->*operation : nullptr;
    if (call) call(&irq_data);
    return call;
  }
};

// Null for a number that is not in use.
Line* find_line(unsigned irq);
// One past the highest number that may be.
unsigned line_limit();

// The one place that decides whether a line is masked.
void update_mask(Line& line);
// Runs its handlers, in a hard interrupt.
void serve(Line& line);
// Has the handlers of each open line with a missed edge run soon.
void resend_missed_edges();

// Held around changes to a line, for a chip on a slow bus.
class ChipBusLock {
 public:
  explicit ChipBusLock(Line& line) : line_(line) { line_.tell_chip(&irq_chip::irq_bus_lock); }
  ChipBusLock(const ChipBusLock&) = delete;
  ChipBusLock& operator=(const ChipBusLock&) = delete;
  ~ChipBusLock() { line_.tell_chip(&irq_chip::irq_bus_sync_unlock); }

 private:
  Line& line_;
};

// For a caller that holds that lock.
int set_trigger(Line& line, unsigned type);

}  // namespace drydock
