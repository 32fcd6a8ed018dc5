#include "tools/drydock/model/hooks.h"

#include "kernel/core/events.h"
#include "kernel/core/machine.h"
#include "soc/controls.h"
#include "soc/error.h"

namespace drydock {
namespace {

std::string failure;

}  // namespace

void connect_models() {
  publish_model_values();
  soc::Fault::decide = should_fail;
  soc::Device::give_up = [](const std::string& why) {
    failure = why;
    halt();
  };
}

void throw_model_failure() {
  if (!failure.empty()) throw InputError(failure);
}

}  // namespace drydock
