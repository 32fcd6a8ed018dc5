/* The mutex that is held over every change to a network device's configuration. */
#pragma once

#include "linux/netdevice.h"

API_BEGIN
void rtnl_lock(void);
int rtnl_trylock(void);
void rtnl_unlock(void);
int rtnl_is_locked(void);
API_END

#define ASSERT_RTNL() WARN_ONCE(!rtnl_is_locked(), "the RTNL lock is not held")
