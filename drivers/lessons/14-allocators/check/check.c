// SPDX-License-Identifier: GPL-2.0-only
#include <linux/string.h>

#include "../../check.h"
#include "../pools.h"

#define BLOCKS 3

static struct pool bins[3];

static bool is_from(const struct pool *pool, const void *block)
{
	size_t offset = block - pool->arena;

	return offset < BLOCKS * pool->block_size && offset % pool->block_size == 0;
}

static void task_1_fixed_blocks(struct kunit *test)
{
	void *blocks[BLOCKS];
	int i;

	for (i = 0; i < BLOCKS; i++) {
		blocks[i] = pool_take(bins);
		require(test, is_from(bins, blocks[i]),
			"The pool has %d blocks, but pool_take() gave only %d of them.", BLOCKS, i);
		require(test, !i || blocks[i] != blocks[i - 1], "One block was given out twice.");
		memset(blocks[i], 0xff, bins->block_size);
	}
	require(test, !pool_take(bins), "An empty pool should give NULL.");
	pool_give(bins, blocks[0]);
	pool_give(bins, blocks[2]);
	require(test, pool_take(bins) == blocks[2] && pool_take(bins) == blocks[0],
		"Blocks should come back out in the reverse of the order that they went in.");
}

static void task_2_bins(struct kunit *test)
{
	int i;

	require(test, is_from(&bins[0], bins_take(bins, 3, 16)), "16 bytes fit the bin of 16.");
	for (i = 0; i < BLOCKS; i++)
		require(test, is_from(&bins[1], bins_take(bins, 3, 17)),
			"17 bytes should come from the bin of 64.");
	require(test, is_from(&bins[2], bins_take(bins, 3, 17)),
		"With the bin of 64 empty, 17 bytes should come from that of 256.");
	require(test, !bins_take(bins, 3, 257), "No bin can serve 257 bytes.");
}

static void task_3_no_overrun_and_no_leak(struct kunit *test)
{
	struct label *label = label_new("fragile");

	require(test, label && !strcmp(label->text, "fragile"), "A label should keep its text.");
	label_free(label);
}

static int __init make_bins(void)
{
	static const size_t sizes[] = { 16, 64, 256 };
	int i, err = 0;

	for (i = 0; !err && i < ARRAY_SIZE(bins); i++)
		err = pool_init(&bins[i], sizes[i], BLOCKS);
	return err;
}
module_init(make_bins);

static void __exit destroy_bins(void)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(bins); i++)
		pool_destroy(&bins[i]);
}
module_exit(destroy_bins);

LESSON_CHECKS(KUNIT_CASE(task_1_fixed_blocks), KUNIT_CASE(task_2_bins),
	      KUNIT_CASE(task_3_no_overrun_and_no_leak));
