/* Keys at the crossings of rows and columns. */
#pragma once

#include "linux/input.h"
#include "linux/of.h"

#define MATRIX_MAX_ROWS 32
#define MATRIX_MAX_COLS 32

/* An entry of a map, and its parts. */
#define KEY(row, column, code) \
	((row) % MATRIX_MAX_ROWS << 24 | (column) % MATRIX_MAX_COLS << 16 | ((code) & 0xffff))
#define KEY_ROW(entry)				 ((entry) >> 24 & 0xff)
#define KEY_COL(entry)				 ((entry) >> 16 & 0xff)
#define KEY_VAL(entry)				 ((entry) & 0xffff)
#define MATRIX_SCAN_CODE(row, column, row_shift) (((row) << (row_shift)) + (column))

API_BEGIN
struct matrix_keymap_data {
	const u32 *keymap;
	unsigned int keymap_size;
};

/*
 * Gives @input its keys, and fills @table, or managed memory, by scan code. The entries are @map's,
 * or those of the parent's property @name, which by default is "linux,keymap".
 */
int matrix_keypad_build_keymap(const struct matrix_keymap_data *map, const char *name,
			       unsigned int rows, unsigned int columns, unsigned short *table,
			       struct input_dev *input);
int matrix_keypad_parse_properties(struct device *dev, unsigned int *rows, unsigned int *columns);
API_END
