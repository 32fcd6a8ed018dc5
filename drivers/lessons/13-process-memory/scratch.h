/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/fs.h>

#define SCRATCH_PAGES 16

enum address_kind {
	ADDRESS_UNMAPPED,
	ADDRESS_HEAP,
	ADDRESS_FILE,
	ADDRESS_ANONYMOUS
};

enum address_kind scratch_classify(unsigned long address);

/* Frees every page, so that the device reads as zeros again. */
void scratch_discard(struct file *file);
unsigned int scratch_pages_in_use(void);
