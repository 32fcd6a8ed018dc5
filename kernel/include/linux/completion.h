/* Waiting for something to finish. Completing works in any context; waiting sleeps. */
#pragma once

#include "linux/wait.h"

API_BEGIN
struct completion {
	unsigned int done;
	wait_queue_head_t wait;
};

#define DECLARE_COMPLETION(name) \
	struct completion name = { 0, __WAIT_QUEUE_HEAD_INITIALIZER((name).wait) }
#define DECLARE_COMPLETION_ONSTACK DECLARE_COMPLETION

void init_completion(struct completion *completion);
static inline void reinit_completion(struct completion *completion) { completion->done = 0; }

/* Lets one wait through, now or later. */
void complete(struct completion *completion);
/* Lets every wait through, until reinit_completion(). */
void complete_all(struct completion *completion);

void wait_for_completion(struct completion *completion);
/* These two give 0, or -ERESTARTSYS if a signal came first. */
int wait_for_completion_interruptible(struct completion *completion);
int wait_for_completion_killable(struct completion *completion);
/* These give 0 on timeout, or else the jiffies left, at least 1. */
unsigned long wait_for_completion_timeout(struct completion *completion, unsigned long timeout);
long wait_for_completion_interruptible_timeout(struct completion *completion,
					       unsigned long timeout);

/* Takes a completion if there is one, without sleeping. */
bool try_wait_for_completion(struct completion *completion);
static inline bool completion_done(const struct completion *completion) { return completion->done; }
API_END
