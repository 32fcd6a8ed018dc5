/* Where a configuration call can leave a sentence about why it failed. It may be NULL. */
#pragma once

#include "linux/types.h"

API_BEGIN
struct netlink_ext_ack {
	const char *_msg;
};
API_END

#define NL_SET_ERR_MSG(extack, text)	 ((extack) ? (void)((extack)->_msg = (text)) : (void)0)
#define NL_SET_ERR_MSG_MOD(extack, text) NL_SET_ERR_MSG(extack, KBUILD_MODNAME ": " text)
