/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <linux/types.h>

struct free_block {
	struct free_block *next;
};

struct pool {
	void *arena;
	size_t block_size;
	struct free_block *free;
};

/* The blocks start out free. 0 or -ENOMEM. */
int pool_init(struct pool *pool, size_t block_size, unsigned int blocks);
void pool_destroy(struct pool *pool);
void *pool_take(struct pool *pool); /* NULL if it is empty. */
void pool_give(struct pool *pool, void *block);

/* @bins are in order of size. NULL if none can serve. */
void *bins_take(struct pool *bins, unsigned int count, size_t size);

struct label {
	char *text;
};

struct label *label_new(const char *text);
void label_free(struct label *label);
