/* Chains of callbacks, which are called from the highest priority down until one says to stop. */
#pragma once

#include "linux/rwsem.h"

#define NOTIFY_DONE	 0
#define NOTIFY_OK	 1
#define NOTIFY_STOP_MASK 0x8000
#define NOTIFY_STOP	 (NOTIFY_STOP_MASK | NOTIFY_OK)
#define NOTIFY_BAD	 (NOTIFY_STOP_MASK | 2)

API_BEGIN
struct notifier_block {
	int (*notifier_call)(struct notifier_block *block, unsigned long action, void *data);
	struct notifier_block *next;
	int priority;
};

/* The user locks a raw chain. An atomic one's callbacks must not sleep; a blocking one's may. */
struct raw_notifier_head {
	struct notifier_block *head;
};

struct atomic_notifier_head {
	struct raw_notifier_head chain;
};

struct blocking_notifier_head {
	struct rw_semaphore rwsem;
	struct raw_notifier_head chain;
};

#define RAW_NOTIFIER_HEAD(name)	   struct raw_notifier_head name = { NULL }
#define ATOMIC_NOTIFIER_HEAD(name) struct atomic_notifier_head name = { { NULL } }
#define BLOCKING_NOTIFIER_HEAD(name) \
	struct blocking_notifier_head name = { __RWSEM_INITIALIZER((name).rwsem), { NULL } }
#define RAW_INIT_NOTIFIER_HEAD(raw)	  ((raw)->head = NULL)
#define ATOMIC_INIT_NOTIFIER_HEAD(atomic) RAW_INIT_NOTIFIER_HEAD(&(atomic)->chain)
#define BLOCKING_INIT_NOTIFIER_HEAD(blocking) \
	(RAW_INIT_NOTIFIER_HEAD(&(blocking)->chain), init_rwsem(&(blocking)->rwsem))

/* Registering twice gives -EEXIST, and unregistering a stranger -ENOENT. A call gives the last
 * result. */
int raw_notifier_chain_register(struct raw_notifier_head *head, struct notifier_block *block);
int raw_notifier_chain_unregister(struct raw_notifier_head *head, struct notifier_block *block);
int raw_notifier_call_chain(struct raw_notifier_head *head, unsigned long action, void *data);
int atomic_notifier_chain_register(struct atomic_notifier_head *head, struct notifier_block *block);
int atomic_notifier_chain_unregister(struct atomic_notifier_head *head,
				     struct notifier_block *block);
int atomic_notifier_call_chain(struct atomic_notifier_head *head, unsigned long action, void *data);
int blocking_notifier_chain_register(struct blocking_notifier_head *head,
				     struct notifier_block *block);
int blocking_notifier_chain_unregister(struct blocking_notifier_head *head,
				       struct notifier_block *block);
int blocking_notifier_call_chain(struct blocking_notifier_head *head, unsigned long action,
				 void *data);

/* A result can carry a negative errno, and then it stops the chain. */
static inline int notifier_from_errno(int error)
{
	return (NOTIFY_OK - error) | (error ? NOTIFY_STOP_MASK : 0);
}
static inline int notifier_to_errno(int result)
{
	return (result & ~NOTIFY_STOP_MASK) ? NOTIFY_OK - (result & ~NOTIFY_STOP_MASK) : 0;
}
API_END
