// SPDX-License-Identifier: GPL-2.0-only
/* Prints what the library code does at its edges. library.expected is what Linux printed. */

#include <linux/bitfield.h>
#include <linux/bitmap.h>
#include <linux/bsearch.h>
#include <linux/cleanup.h>
#include <linux/crc32.h>
#include <linux/ctype.h>
#include <linux/delay.h>
#include <linux/hashtable.h>
#include <linux/idr.h>
#include <linux/jump_label.h>
#include <linux/kfifo.h>
#include <linux/kthread.h>
#include <linux/list_sort.h>
#include <linux/module.h>
#include <linux/notifier.h>
#include <linux/percpu.h>
#include <linux/rculist.h>
#include <linux/rwsem.h>
#include <linux/semaphore.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/spinlock.h>
#include <linux/xarray.h>

#include "show.h"

struct item {
	int key, order;
	struct list_head list;
	struct hlist_node hash;
	struct rcu_head rcu;
};

static struct item items[5] = { { 2, 0 }, { 1, 1 }, { 2, 2 }, { 0, 3 }, { 1, 4 } };

static void fifos(void)
{
	DECLARE_KFIFO_PTR(numbers, int);
	STRUCT_KFIFO_REC_1(16) records;
	int values[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9 };
	char text[16] = "";

	SHOW(kfifo_alloc(&numbers, 1, GFP_KERNEL));
	SHOW(kfifo_alloc(&numbers, 5, GFP_KERNEL));
	SHOW(kfifo_size(&numbers));
	SHOW(kfifo_in(&numbers, values, 9));
	SHOW(kfifo_put(&numbers, 10));
	SHOW(kfifo_peek_len(&numbers));
	SHOW(kfifo_out(&numbers, values, 6));
	SHOW(kfifo_in(&numbers, values, 3));
	SHOW(kfifo_out(&numbers, values, 9));
	SHOW(values[0] * 100 + values[2] * 10 + values[4]);
	SHOW(kfifo_get(&numbers, values));
	kfifo_free(&numbers);

	INIT_KFIFO(records);
	SHOW(kfifo_avail(&records));
	SHOW(kfifo_in(&records, "abcdef", 6));
	SHOW(kfifo_in(&records, "too long!", 9));
	SHOW(kfifo_in(&records, "xy", 2));
	SHOW(kfifo_len(&records));
	SHOW(kfifo_peek_len(&records));
	SHOW(kfifo_out(&records, text, 3));
	SHOW(kfifo_out(&records, text + 3, 10));
	SHOW_TEXT(text);
}

static void numbers(void)
{
	DEFINE_XARRAY_ALLOC1(array);
	unsigned long index;
	struct idr idr;
	void *entry;
	u32 id, next = 0;
	int i;

	idr_init_base(&idr, 1);
	SHOW(idr_alloc(&idr, items, 0, 3, GFP_KERNEL));
	SHOW(idr_alloc(&idr, NULL, 0, 3, GFP_KERNEL));
	SHOW(idr_alloc(&idr, items, 0, 3, GFP_KERNEL));
	SHOW(idr_replace(&idr, items + 1, 2) == NULL);
	SHOW(PTR_ERR(idr_replace(&idr, items, 7)));
	SHOW(idr_remove(&idr, 1) == items);
	for (i = 0; i < 4; i++) {
		int got = idr_alloc_cyclic(&idr, items, 1, 5, GFP_KERNEL);

		SHOW(got);
		idr_remove(&idr, got);
	}
	idr_for_each_entry(&idr, entry, i) SHOW(i);
	idr_destroy(&idr);

	SHOW(xa_alloc(&array, &id, xa_mk_value(7), xa_limit_32b, GFP_KERNEL));
	SHOW(id);
	SHOW(xa_insert(&array, 1, items, GFP_KERNEL));
	SHOW(xa_to_value(xa_store(&array, 1, NULL, GFP_KERNEL)));
	SHOW(xa_alloc(&array, &id, items, XA_LIMIT(1, 1), GFP_KERNEL));
	SHOW(xa_cmpxchg(&array, 9, items, items, GFP_KERNEL) == NULL);
	SHOW(xa_cmpxchg(&array, 9, NULL, items, GFP_KERNEL) == NULL);
	for (i = 0; i < 3; i++) {
		SHOW(xa_alloc_cyclic(&array, &id, items, XA_LIMIT(8, 10), &next, GFP_KERNEL));
		SHOW(xa_erase(&array, id) == items && id == 10);
	}
	xa_store(&array, 5000, items, GFP_KERNEL);
	xa_set_mark(&array, 5000, XA_MARK_1);
	xa_set_mark(&array, 6000, XA_MARK_1);
	xa_for_each(&array, index, entry) SHOW(index);
	xa_for_each_marked(&array, index, entry, XA_MARK_1) SHOW(index);
	xa_destroy(&array);
}

static int by_key(void *priv, const struct list_head *a, const struct list_head *b)
{
	return list_entry(a, struct item, list)->key > list_entry(b, struct item, list)->key;
}

static int by_value(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static void lists(void)
{
	int values[] = { 5, -1, 9, 3 }, wanted = 5, order = 0, i;
	DEFINE_HASHTABLE(table, 2);
	struct hlist_node *ahead;
	struct item *each;
	LIST_HEAD(list);

	for (i = 0; i < ARRAY_SIZE(items); i++) {
		list_add_tail(&items[i].list, &list);
		hash_add(table, &items[i].hash, items[i].key);
	}
	list_sort(NULL, &list, by_key);
	list_rotate_left(&list);
	list_for_each_entry(each, &list, list)
		order = order * 10 + each->order;
	SHOW(order);
	SHOW(list_count_nodes(&list));
	hash_for_each_safe(table, i, ahead, each, hash)
	{
		SHOW(i * 10 + each->order);
		hash_del(&each->hash);
	}
	SHOW(hash_empty(table));

	sort(values, ARRAY_SIZE(values), sizeof(int), by_value, NULL);
	SHOW((int *)bsearch(&wanted, values, ARRAY_SIZE(values), sizeof(int), by_value) - values);
}

static void bits(void)
{
	DECLARE_BITMAP(map, 100);
	DECLARE_BITMAP(other, 100);

	bitmap_zero(map, 100);
	bitmap_set(map, 30, 40);
	bitmap_clear(map, 33, 9);
	SHOW_FORMAT("%*pbl", 100, map);
	SHOW(bitmap_weight(map, 100));
	SHOW(find_last_bit(map, 100));
	SHOW(bitmap_find_next_zero_area(map, 100, 30, 4, 3));
	SHOW(bitmap_find_next_zero_area(map, 100, 0, 31, 0) >= 100);
	bitmap_shift_left(other, map, 35, 100);
	SHOW_FORMAT("%*pb", 100, other);
	bitmap_shift_right(other, map, 31, 100);
	SHOW(bitmap_intersects(map, other, 100) * 10 + bitmap_subset(map, other, 100));
	SHOW(bitmap_parselist("1,5-7,99", map, 100));
	SHOW_FORMAT("%*pbl", 100, map);
	SHOW(bitmap_parselist("100", map, 100));
	SHOW(bitmap_parselist("7-5", map, 100));
	SHOW(u32_get_bits(u32_replace_bits(0xffff, 5, 0x0ff0), 0xff00));
	SHOW(le16_get_bits(le16_encode_bits(3, 0x30), 0xff));
	SHOW(crc32_be(~0U, "123456789", 9));
}

static void text(void)
{
	char buffer[16] = " a b \n", *end;
	u8 bytes[2];
	int a, b;

	SHOW_TEXT(strreplace(strim(buffer), ' ', '_'));
	SHOW(strlcat(buffer, "0123456789abcdef", sizeof(buffer)));
	SHOW(simple_strtoul("0x1fz", &end, 0) * 1000 + *end);
	SHOW(simple_strtol(" 1", NULL, 10));
	SHOW(simple_strtol("-017", NULL, 0));
	SHOW(sscanf("12:ff", "%d:%x", &a, &b) * 1000 + a + b);
	SHOW(sscanf("", "%d", &a));
	SHOW(hex2bin(bytes, "aZ00", 2));
	SHOW(hex2bin(bytes, "aB01", 2) + bytes[0]);
	SHOW(!!isxdigit('F') * 100 + !!ispunct('_') * 10 + !!isspace('\v'));
	SHOW_FORMAT("%#x %#o %5.3d|%-4s|%.0d", 0, 0, 7, "ab", 0);
	SHOW_FORMAT("%pe %pI4 %*phD", ERR_PTR(-EAGAIN), "\x0a\0\0\x01", 3, "abc");
}

static int called;

static int notify(struct notifier_block *block, unsigned long action, void *data)
{
	called = called * 10 + block->priority;
	return block->priority == action ? notifier_from_errno(-EIO) : NOTIFY_OK;
}

static void notifiers(void)
{
	struct notifier_block low = { notify, NULL, 1 }, high = { notify, NULL, 3 },
			      middle = { notify, NULL, 2 };
	BLOCKING_NOTIFIER_HEAD(chain);

	SHOW(blocking_notifier_call_chain(&chain, 0, NULL));
	blocking_notifier_chain_register(&chain, &low);
	blocking_notifier_chain_register(&chain, &high);
	SHOW(blocking_notifier_chain_unregister(&chain, &middle));
	blocking_notifier_chain_register(&chain, &middle);
	SHOW(notifier_to_errno(blocking_notifier_call_chain(&chain, 2, NULL)));
	SHOW(called);
	SHOW(notifier_to_errno(NOTIFY_BAD));
}

static DECLARE_RWSEM(rwsem);

static int writer(void *data)
{
	down_write(&rwsem);
	called++;
	up_write(&rwsem);
	return 0;
}

static void after_readers(struct rcu_head *head)
{
	called = container_of(head, struct item, rcu)->key;
}

static DEFINE_STATIC_KEY_FALSE(feature);
static DEFINE_PER_CPU(int, visits);

static void locks(void)
{
	static DEFINE_SEMAPHORE(semaphore, 1);
	static DEFINE_RWLOCK(rwlock);
	static DEFINE_MUTEX(mutex);

	SHOW(down_trylock(&semaphore));
	SHOW(down_trylock(&semaphore));
	SHOW(down_timeout(&semaphore, 1));
	up(&semaphore);
	SHOW(down_interruptible(&semaphore));

	read_lock(&rwlock);
	SHOW(write_trylock(&rwlock));
	read_unlock(&rwlock);

	called = 0;
	down_read(&rwsem);
	kthread_run(writer, NULL, "writer");
	msleep(50);
	SHOW(down_read_trylock(&rwsem));
	SHOW(called);
	up_read(&rwsem);
	msleep(50);
	SHOW(called);

	scoped_guard(mutex, &mutex) SHOW(mutex_is_locked(&mutex));
	SHOW(mutex_is_locked(&mutex));

	rcu_read_lock();
	call_rcu(&items[0].rcu, after_readers);
	mdelay(20);
	SHOW(called);
	rcu_read_unlock();
	rcu_barrier();
	SHOW(called);

	static_branch_inc(&feature);
	static_branch_inc(&feature);
	static_branch_dec(&feature);
	SHOW(static_branch_unlikely(&feature));
	this_cpu_add(visits, 3);
	SHOW(per_cpu(visits, 0));
}

static int __init library_init(void)
{
	fifos();
	numbers();
	lists();
	bits();
	text();
	notifiers();
	locks();
	return 0;
}
module_init(library_init);

MODULE_DESCRIPTION("Conformance of the library code");
MODULE_LICENSE("GPL");
