/* Tests of CONFIG_ options that work in both C expressions and #if. */
#pragma once

#include "drydock/config.h"

/* An option that is on expands to 1, which pastes into a macro that shifts the arguments. */
#define __kconfig_comma_1		     ,
#define __kconfig_second(first, second, ...) second
#define __kconfig_pick(...)		     __kconfig_second(__VA_ARGS__)
#define __kconfig_paste(value)		     __kconfig_pick(__kconfig_comma_##value 1, 0, 0)

#define IS_BUILTIN(option)   __kconfig_paste(option)
#define IS_ENABLED(option)   __kconfig_paste(option)
#define IS_REACHABLE(option) __kconfig_paste(option)
#define IS_MODULE(option)    0
