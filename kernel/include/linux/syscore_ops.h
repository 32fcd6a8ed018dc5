/* Callbacks for after every device has gone down. They run with interrupts off. */
#pragma once

#include "linux/list.h"

API_BEGIN
struct syscore_ops {
	int (*suspend)(void *data);
	void (*resume)(void *data);
	void (*shutdown)(void *data);
};

struct syscore {
	struct list_head node;
	const struct syscore_ops *ops;
	void *data;
};

void register_syscore(struct syscore *syscore);
void unregister_syscore(struct syscore *syscore);
API_END
