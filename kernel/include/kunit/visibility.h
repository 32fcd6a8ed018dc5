/* Lets a test module call a function that would otherwise be static. */
#pragma once
#include "linux/module.h"

#define VISIBLE_IF_KUNIT
#define EXPORT_SYMBOL_IF_KUNIT EXPORT_SYMBOL
