/* Restarting and halting. Either ends the run, so neither returns. */
#pragma once

#include "linux/notifier.h"

#define SYS_DOWN      1
#define SYS_RESTART   SYS_DOWN
#define SYS_HALT      2
#define SYS_POWER_OFF 3

API_BEGIN
struct device;

enum reboot_mode { REBOOT_COLD, REBOOT_WARM, REBOOT_HARD, REBOOT_SOFT, REBOOT_GPIO };

/* These are told, with a SYS_ value, before the devices are shut down. */
int register_reboot_notifier(struct notifier_block *block);
int devm_register_reboot_notifier(struct device *dev, struct notifier_block *block);
int unregister_reboot_notifier(struct notifier_block *block);

/* These are asked, with interrupts off and the highest priority first, to reset the board. */
int register_restart_handler(struct notifier_block *block);
int unregister_restart_handler(struct notifier_block *block);

void kernel_restart(char *command);
void kernel_halt(void);
void kernel_power_off(void);
/* Goes straight to the restart handlers. Any context. */
void emergency_restart(void);
API_END
