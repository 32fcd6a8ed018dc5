/* Key codes, and the entries of a matrix keypad's map. */
#pragma once

#include "linux/input-event-codes.h"

#define MATRIX_KEY(row, column, code) \
	(((row) & 0xff) << 24 | ((column) & 0xff) << 16 | ((code) & 0xffff))
