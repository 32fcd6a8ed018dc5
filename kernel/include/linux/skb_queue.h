/*
 * Queues of sk_buffs, which linux/skbuff.h includes. The head stands in the ring as if it were one.
 * The forms with underscores leave locking to the caller.
 */
#pragma once

#include "linux/skbuff.h"

API_BEGIN
struct sk_buff_head {
	struct sk_buff *next, *prev;
	u32 qlen;
	spinlock_t lock;
};

static inline void __skb_queue_head_init(struct sk_buff_head *queue)
{
	queue->qlen = 0;
	queue->next = queue->prev = (struct sk_buff *)queue;
}

static inline u32 skb_queue_len(const struct sk_buff_head *queue) { return queue->qlen; }
static inline bool skb_queue_empty(const struct sk_buff_head *queue) { return !queue->qlen; }

/* These give NULL for an empty queue. */
static inline struct sk_buff *skb_peek(const struct sk_buff_head *queue)
{
	return queue->qlen ? queue->next : NULL;
}

static inline struct sk_buff *skb_peek_tail(const struct sk_buff_head *queue)
{
	return queue->qlen ? queue->prev : NULL;
}

struct sk_buff *__skb_dequeue(struct sk_buff_head *queue);
struct sk_buff *skb_dequeue(struct sk_buff_head *queue);

void __skb_queue_after(struct sk_buff_head *queue, struct sk_buff *prev, struct sk_buff *skb);

static inline void __skb_queue_head(struct sk_buff_head *queue, struct sk_buff *skb)
{
	__skb_queue_after(queue, (struct sk_buff *)queue, skb);
}

static inline void __skb_queue_tail(struct sk_buff_head *queue, struct sk_buff *skb)
{
	__skb_queue_after(queue, queue->prev, skb);
}

void __skb_unlink(struct sk_buff *skb, struct sk_buff_head *queue);

void skb_queue_head_init(struct sk_buff_head *queue);
void skb_queue_head(struct sk_buff_head *queue, struct sk_buff *skb);
void skb_queue_tail(struct sk_buff_head *queue, struct sk_buff *skb);
void skb_unlink(struct sk_buff *skb, struct sk_buff_head *queue);

/* These move every packet of @from to the front of @to, or to its back. */
void skb_queue_splice_init(struct sk_buff_head *from, struct sk_buff_head *to);
void skb_queue_splice_tail_init(struct sk_buff_head *from, struct sk_buff_head *to);
#define skb_queue_splice      skb_queue_splice_init
#define skb_queue_splice_tail skb_queue_splice_tail_init

/* These drop every packet in it. */
void skb_queue_purge_reason(struct sk_buff_head *queue, enum skb_drop_reason reason);
#define skb_queue_purge(queue) skb_queue_purge_reason(queue, SKB_DROP_REASON_QUEUE_PURGE)
#define __skb_queue_purge      skb_queue_purge
API_END

#define skb_queue_walk(queue, skb) \
	for ((skb) = (queue)->next; (void *)(skb) != (queue); (skb) = (skb)->next)
#define skb_queue_walk_safe(queue, skb, ahead)                                       \
	for ((skb) = (queue)->next; (ahead) = (skb)->next, (void *)(skb) != (queue); \
	     (skb) = (ahead))
