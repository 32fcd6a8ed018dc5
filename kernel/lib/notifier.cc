#include "linux/notifier.h"

#include "linux/rcupdate.h"

namespace drydock {
namespace {

// The link that leads to `block`, or the null one at the end.
notifier_block** link_to(raw_notifier_head& chain, const notifier_block* block) {
  notifier_block** link = &chain.head;
  while (*link && *link != block) link = &(*link)->next;
  return link;
}

int change(blocking_notifier_head& head, notifier_block* block,
           int (*operation)(raw_notifier_head*, notifier_block*)) {
  down_write(&head.rwsem);
  const int result = operation(&head.chain, block);
  up_write(&head.rwsem);
  return result;
}

}  // namespace

int raw_notifier_chain_register(raw_notifier_head* head, notifier_block* block) {
  if (WARN(*link_to(*head, block), "registers the notifier %ps twice", block->notifier_call))
    return -EEXIST;
  notifier_block** link = &head->head;
  while (*link && (*link)->priority >= block->priority) link = &(*link)->next;
  block->next = std::exchange(*link, block);
  return 0;
}

int raw_notifier_chain_unregister(raw_notifier_head* head, notifier_block* block) {
  notifier_block** link = link_to(*head, block);
  if (!*link) return -ENOENT;
  *link = block->next;
  return 0;
}

int raw_notifier_call_chain(raw_notifier_head* head, unsigned long action, void* data) {
  int result = NOTIFY_DONE;
  for (notifier_block* next = head->head; next && !(result & NOTIFY_STOP_MASK);) {
    notifier_block* block = std::exchange(next, next->next);
    result = block->notifier_call(block, action, data);
  }
  return result;
}

int atomic_notifier_chain_register(atomic_notifier_head* head, notifier_block* block) {
  return raw_notifier_chain_register(&head->chain, block);
}

int atomic_notifier_chain_unregister(atomic_notifier_head* head, notifier_block* block) {
  const int result = raw_notifier_chain_unregister(&head->chain, block);
  synchronize_rcu();
  return result;
}

int atomic_notifier_call_chain(atomic_notifier_head* head, unsigned long action, void* data) {
  rcu_read_lock();
  const int result = raw_notifier_call_chain(&head->chain, action, data);
  rcu_read_unlock();
  return result;
}

int blocking_notifier_chain_register(blocking_notifier_head* head, notifier_block* block) {
  return change(*head, block, raw_notifier_chain_register);
}

int blocking_notifier_chain_unregister(blocking_notifier_head* head, notifier_block* block) {
  return change(*head, block, raw_notifier_chain_unregister);
}

int blocking_notifier_call_chain(blocking_notifier_head* head, unsigned long action, void* data) {
  down_read(&head->rwsem);
  const int result = raw_notifier_call_chain(&head->chain, action, data);
  up_read(&head->rwsem);
  return result;
}

}  // namespace drydock
