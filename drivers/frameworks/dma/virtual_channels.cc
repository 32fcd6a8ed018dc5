// The queues of descriptors that mainline's controller drivers expect of the virt-dma library. Its
// header is private to Linux's drivers/dma, where they find it, so the structs are restated here.
#include "kernel/core/cpu.h"
#include "kernel/core/entries.h"
#include "kernel/module/loader.h"
#include "linux/dmaengine.h"
#include "linux/interrupt.h"

API_BEGIN
struct virt_dma_desc {
  dma_async_tx_descriptor tx;
  dmaengine_result tx_result;
  list_head node;
};

struct virt_dma_chan {
  dma_chan chan;
  tasklet_struct task;
  void (*desc_free)(virt_dma_desc*);
  spinlock_t lock;
  list_head desc_allocated, desc_submitted, desc_issued, desc_completed, desc_terminated;
  virt_dma_desc* cyclic;  // Set when a period of it has passed.
};

void vchan_init(virt_dma_chan* vc, dma_device* dma);
dma_cookie_t vchan_tx_submit(dma_async_tx_descriptor* tx);
int vchan_tx_desc_free(dma_async_tx_descriptor* tx);
virt_dma_desc* vchan_find_desc(virt_dma_chan* vc, dma_cookie_t cookie);
void vchan_dma_desc_free_list(virt_dma_chan* vc, list_head* list);
API_END

namespace drydock {
namespace {

virt_dma_desc& descriptor_of(dma_async_tx_descriptor* tx) {
  return *container_of(tx, virt_dma_desc, tx);
}
virt_dma_chan& channel_of(const dma_async_tx_descriptor* tx) {
  return *container_of(tx->chan, virt_dma_chan, chan);
}

void call_back(const virt_dma_desc& done) {
  if (done.tx.callback_result)
    return done.tx.callback_result(done.tx.callback_param, &done.tx_result);
  if (done.tx.callback) done.tx.callback(done.tx.callback_param);
}

// Frees it, unless its user means to submit it again.
void retire(virt_dma_chan& vc, virt_dma_desc& done) {
  list_del(&done.node);
  dmaengine_desc_test_reuse(&done.tx) ? list_add(&done.node, &vc.desc_allocated)
                                      : vc.desc_free(&done);
}

void finish_completed(tasklet_struct* task) {
  virt_dma_chan& vc = *container_of(task, virt_dma_chan, task);
  LIST_HEAD(completed);
  list_splice_init(&vc.desc_completed, &completed);
  if (const virt_dma_desc* cyclic = std::exchange(vc.cyclic, nullptr)) call_back(*cyclic);
  for (virt_dma_desc& done : entries<&virt_dma_desc::node>(completed)) {
    call_back(done);
    retire(vc, done);
  }
}

}  // namespace

void vchan_init(virt_dma_chan* vc, dma_device* dma) {
  if (auto* loaded = override_of(vchan_init, __func__)) return loaded(vc, dma);
  vc->chan.device = dma;
  vc->chan.cookie = vc->chan.completed_cookie = DMA_MIN_COOKIE;
  list_add_tail(&vc->chan.device_node, &dma->channels);
  spin_lock_init(&vc->lock);
  for (list_head* queue : {&vc->desc_allocated, &vc->desc_submitted, &vc->desc_issued,
                           &vc->desc_completed, &vc->desc_terminated})
    INIT_LIST_HEAD(queue);
  tasklet_setup(&vc->task, finish_completed);
}

dma_cookie_t vchan_tx_submit(dma_async_tx_descriptor* tx) {
  if (auto* loaded = override_of(vchan_tx_submit, __func__)) return loaded(tx);
  dma_cookie_t& latest = tx->chan->cookie;
  tx->cookie = latest = latest == INT_MAX ? DMA_MIN_COOKIE : latest + 1;
  list_move_tail(&descriptor_of(tx).node, &channel_of(tx).desc_submitted);
  return latest;
}

int vchan_tx_desc_free(dma_async_tx_descriptor* tx) {
  if (auto* loaded = override_of(vchan_tx_desc_free, __func__)) return loaded(tx);
  dmaengine_desc_clear_reuse(tx);
  retire(channel_of(tx), descriptor_of(tx));
  return 0;
}

virt_dma_desc* vchan_find_desc(virt_dma_chan* vc, dma_cookie_t cookie) {
  if (auto* loaded = override_of(vchan_find_desc, __func__)) return loaded(vc, cookie);
  for (virt_dma_desc& each : entries<&virt_dma_desc::node>(vc->desc_issued)) {
    if (each.tx.cookie == cookie) return &each;
  }
  return nullptr;
}

void vchan_dma_desc_free_list(virt_dma_chan* vc, list_head* list) {
  if (auto* loaded = override_of(vchan_dma_desc_free_list, __func__)) return loaded(vc, list);
  for (virt_dma_desc& each : entries<&virt_dma_desc::node>(*list)) retire(*vc, each);
}

}  // namespace drydock
