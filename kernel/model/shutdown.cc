// Restarting and halting.
#include "kernel/core/cpu.h"
#include "kernel/core/events.h"
#include "kernel/core/machine.h"
#include "kernel/model/managed.h"
#include "kernel/model/model.h"
#include "linux/reboot.h"

namespace drydock {
namespace {

BLOCKING_NOTIFIER_HEAD(reboot_notifiers);
ATOMIC_NOTIFIER_HEAD(restart_handlers);

int note_added(int error, const notifier_block* block, const char* what) {
  if (!error) notify(event::Acquired{event::Acquired::kRegistration, block, what});
  return error;
}

void prepare(unsigned long action, char* command) {
  blocking_notifier_call_chain(&reboot_notifiers, action, command);
  shut_down_devices();
}

}  // namespace

int register_reboot_notifier(notifier_block* block) {
  return note_added(blocking_notifier_chain_register(&reboot_notifiers, block), block,
                    "a reboot notifier");
}

int devm_register_reboot_notifier(device* dev, notifier_block* block) {
  const int error = register_reboot_notifier(block);
  return error ? error : PTR_ERR_OR_ZERO(manage_pointer<unregister_reboot_notifier>(dev, block));
}

int unregister_reboot_notifier(notifier_block* block) {
  notify(event::Released{block});
  return blocking_notifier_chain_unregister(&reboot_notifiers, block);
}

int register_restart_handler(notifier_block* block) {
  return note_added(atomic_notifier_chain_register(&restart_handlers, block), block,
                    "a restart handler");
}

int unregister_restart_handler(notifier_block* block) {
  notify(event::Released{block});
  return atomic_notifier_chain_unregister(&restart_handlers, block);
}

void emergency_restart() {
  cpu.irqs_on = false;
  atomic_notifier_call_chain(&restart_handlers, REBOOT_COLD, nullptr);
  stop_board("the kernel was restarted, but no driver reset the board");
}

void kernel_restart(char* command) {
  prepare(SYS_RESTART, command);
  emergency_restart();
}

void kernel_halt() {
  prepare(SYS_HALT, nullptr);
  stop_board("the kernel was halted");
}

void kernel_power_off() {
  prepare(SYS_POWER_OFF, nullptr);
  stop_board("the board was powered off");
}

}  // namespace drydock
