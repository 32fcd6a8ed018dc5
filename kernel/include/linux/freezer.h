/* Without CONFIG_FREEZER: a system suspend does not stop tasks, so these are the plain waits. */
#pragma once

#include "linux/wait.h"

#define set_freezable()		     ((void)0)
#define freezing(task)		     false
#define try_to_freeze()		     false
#define wait_event_freezable	     wait_event_interruptible
#define wait_event_freezable_timeout wait_event_interruptible_timeout
