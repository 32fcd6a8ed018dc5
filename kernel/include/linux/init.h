/* Marks for code and data that only start-up or unloading needs. They stay loaded here. */
#pragma once

#include "linux/types.h"

#ifndef __cplusplus
#define __init __section(".init.text")
#define __exit __section(".exit.text") __used
#define __initdata
#define __initconst
#define __exitdata
#define __refdata
#define __ref
#define __exit_p(function) function
#endif
