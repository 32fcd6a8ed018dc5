/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <stdint.h>

/* Loads the ELF file at @file to @base, and returns its entry. */
void *load_library(const char *file, char *base);
/* The address of something that the library may use, or 0. */
uintptr_t find_symbol(const char *name);

/* How many calls lead from the function whose frame is @outermost to that whose frame is @frame. */
int count_frames(void **frame, void **outermost);
