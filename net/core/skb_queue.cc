// Nothing here takes virtual time, so no interrupt can come in and the locked forms need no lock.
#include "linux/skbuff.h"

namespace drydock {

void __skb_queue_after(sk_buff_head* queue, sk_buff* prev, sk_buff* skb) {
  skb->prev = prev;
  skb->next = prev->next;
  skb->next->prev = prev->next = skb;
  ++queue->qlen;
}

void __skb_unlink(sk_buff* skb, sk_buff_head* queue) {
  skb->prev->next = skb->next;
  skb->next->prev = skb->prev;
  skb->next = skb->prev = nullptr;
  --queue->qlen;
}

sk_buff* __skb_dequeue(sk_buff_head* queue) {
  sk_buff* first = skb_peek(queue);
  if (first) __skb_unlink(first, queue);
  return first;
}

void skb_queue_head_init(sk_buff_head* queue) {
  spin_lock_init(&queue->lock);
  __skb_queue_head_init(queue);
}

sk_buff* skb_dequeue(sk_buff_head* queue) { return __skb_dequeue(queue); }
void skb_queue_head(sk_buff_head* queue, sk_buff* skb) { __skb_queue_head(queue, skb); }
void skb_queue_tail(sk_buff_head* queue, sk_buff* skb) { __skb_queue_tail(queue, skb); }
void skb_unlink(sk_buff* skb, sk_buff_head* queue) { __skb_unlink(skb, queue); }

void skb_queue_purge_reason(sk_buff_head* queue, skb_drop_reason reason) {
  while (sk_buff* skb = __skb_dequeue(queue)) kfree_skb_reason(skb, reason);
}

}  // namespace drydock
