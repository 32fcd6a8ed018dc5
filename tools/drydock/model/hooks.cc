#include "tools/drydock/model/hooks.h"

#include "kernel/core/events.h"
#include "kernel/core/machine.h"
#include "soc/board.h"
#include "soc/controls.h"
#include "soc/error.h"
#include "tools/drydock/status.h"

namespace drydock {
namespace {

std::string failure;
std::string reset_cause;

}  // namespace

void connect_models() {
  publish_model_values();
  soc::Fault::decide = should_fail;
  soc::Device::give_up = [](const std::string& why) {
    failure = why;
    halt();
  };
  // A kernel runs once, so a reset is the end of the run.
  board().on_reset = [](const std::string& why) {
    reset_cause = why;
    halt();
  };
}

void throw_model_failure() {
  if (!failure.empty()) throw InputError(failure);
  if (!reset_cause.empty()) throw Failure(reset_cause);
}

}  // namespace drydock
