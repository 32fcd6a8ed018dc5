/*
 * Makes a driver's loops take virtual time.
 *
 * Time moves only when the kernel is told that it should, and a loop that polls a descriptor, a
 * flag or jiffies calls nothing. So each turn of a loop counts down, and now and then the kernel
 * gets to run the hardware and take interrupts. The count comes from the source, not from the
 * code that the compiler emits, so it repeats whatever the optimiser does. A call from every basic
 * block, which is what the compiler has to offer, would cost a third of a frame's host time.
 */
#pragma once

#include "drydock/api.h"

API_BEGIN
extern int __loop_turns_left;
void __loop_turns_used(void);
API_END

#ifndef __cplusplus
/* clang-format off */
#define __loop_turn() (__builtin_expect(--__loop_turns_left < 0, 0) ? __loop_turns_used() : (void)0)
#define __loop_never(...) (__builtin_constant_p((__VA_ARGS__)) && !(__VA_ARGS__))

#define while(...) while (!__loop_never(__VA_ARGS__) && (__loop_turn(), __VA_ARGS__))
#define for(...) for (__VA_ARGS__) if (__loop_turn(), 0) {} else
#define goto if (__loop_turn(), 0) {} else goto
/* clang-format on */
#endif
