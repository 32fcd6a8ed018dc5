/* The pins on which an x86 CPU asks for its core voltage. */
#pragma once

#include "linux/errno.h"
#include "linux/types.h"

API_BEGIN
/* In millivolts, by the regulator specification @vrm: 91 is VRM 9.1. 0 for off, or for an unknown
 * one. */
int vid_from_reg(int code, u8 vrm);
/* The board's CPU follows none of them. */
static inline u8 vid_which_vrm(void) { return 0; }
API_END
