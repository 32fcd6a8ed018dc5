// The receive soft interrupt, which polls the scheduled devices in turn.
#include "net/core/napi.h"
#include "kernel/check/findings.h"
#include "kernel/core/callback_events.h"
#include "kernel/core/entries.h"
#include "kernel/sched/scheduler.h"
#include "net/core/core.h"

namespace drydock {
namespace {

constexpr int kBudgetForAll = 300;
constexpr Time kLongestTurn = 2ms;

// A bit of napi_struct::state, from the start of a poll until napi_complete_done().
constexpr unsigned kNotCompleted = 31;

LIST_HEAD(scheduled);
DECLARE_WAIT_QUEUE_HEAD(poll_ended);

bool has(const napi_struct& napi, unsigned state) { return test_bit(state, &napi.state); }

void check_poll_result(const napi_struct& napi, int work) {
  const auto* poll = reinterpret_cast<const void*>(napi.poll);
  const bool completed = !has(napi, kNotCompleted);
  if (work > napi.weight) {
    report_at(poll, Kind::kNapiMisuse, "the poll function did %d packets on a budget of %d", work,
              napi.weight);
  } else if (work == napi.weight && completed) {
    report_at(poll, Kind::kNapiMisuse,
              "the poll function completed, yet returned its whole budget");
  } else if (work < napi.weight && !completed) {
    report_at(poll, Kind::kNapiMisuse,
              "the poll function returned less than its budget without napi_complete_done(), so it "
              "will never be polled again");
  }
}

int poll_one(napi_struct& napi) {
  list_del_init(&napi.poll_list);
  set_bit(kNotCompleted, &napi.state);
  const int work = napi.poll(&napi, napi.weight);
  notify(event::CallbackReturned{});
  check_poll_result(napi, work);
  // With the whole budget used, the driver still counts on being polled.
  if (work >= napi.weight && test_and_clear_bit(kNotCompleted, &napi.state)) {
    if (has(napi, NAPI_STATE_DISABLE)) {
      napi_complete(&napi);
    } else {
      list_add_tail(&napi.poll_list, &scheduled);
    }
  }
  return work;
}

}  // namespace

void poll_scheduled_devices() {
  const Time deadline = now() + kLongestTurn;
  for (int budget = kBudgetForAll; !list_empty(&scheduled);) {
    if (budget <= 0 || now() >= deadline) return raise_softirq(NET_RX_SOFTIRQ);
    // The backlog, which has no device, leads to the protocols and so stays with the first CPU.
    list_head* next = scheduled.next;
    if (cpu.is_second && !entry_of<&napi_struct::poll_list>(next).dev) next = next->next;
    if (next == &scheduled) return raise_softirq(NET_RX_SOFTIRQ);
    budget -= poll_one(entry_of<&napi_struct::poll_list>(next));
  }
}

void netif_napi_add_weight(net_device* dev, napi_struct* napi, int (*poll)(napi_struct*, int),
                           int weight) {
  *napi = {.poll_list = LIST_HEAD_INIT(napi->poll_list),
           .state = BIT(NAPI_STATE_SCHED) | BIT(NAPI_STATE_NPSVC),
           .weight = weight,
           .poll = poll,
           .dev = dev};
  list_add(&napi->dev_list, &dev->napi_list);
}

void netif_napi_del(napi_struct* napi) {
  might_sleep();
  if (!napi->dev_list.next) return;
  if (!has(*napi, NAPI_STATE_NPSVC) && !list_empty(&napi->dev_list))
    report_at(reinterpret_cast<const void*>(napi->poll), Kind::kNapiMisuse,
              "the NAPI of this poll function is deleted while it is enabled");
  list_del_init(&napi->dev_list);
  list_del_init(&napi->poll_list);
  napi_free_frags(napi);
}

void napi_enable(napi_struct* napi) {
  if (!has(*napi, NAPI_STATE_NPSVC))
    return report(Kind::kNapiMisuse, "napi_enable() of a NAPI that is not disabled");
  napi->state = 0;
}

void napi_disable(napi_struct* napi) {
  if (has(*napi, NAPI_STATE_NPSVC))
    report_fatal(Kind::kNapiMisuse, "napi_disable() of a disabled NAPI, which would wait for ever");
  set_bit(NAPI_STATE_DISABLE, &napi->state);
  wait_until(poll_ended, [napi] { return !has(*napi, NAPI_STATE_SCHED); });
  napi->state = BIT(NAPI_STATE_SCHED) | BIT(NAPI_STATE_NPSVC);
}

bool napi_schedule_prep(napi_struct* napi) {
  spend();
  if (has(*napi, NAPI_STATE_DISABLE)) return false;
  if (!test_and_set_bit(NAPI_STATE_SCHED, &napi->state)) return true;
  set_bit(NAPI_STATE_MISSED, &napi->state);
  return false;
}

void __napi_schedule(napi_struct* napi) {
  if (!list_empty(&napi->poll_list))
    return report(Kind::kNapiMisuse, "schedules a NAPI that is scheduled already");
  list_add_tail(&napi->poll_list, &scheduled);
  raise_softirq(NET_RX_SOFTIRQ);
}

bool napi_schedule(napi_struct* napi) {
  const bool won = napi_schedule_prep(napi);
  if (won) __napi_schedule(napi);
  return won;
}

bool napi_complete_done(napi_struct* napi, int /*work_done*/) {
  spend();
  if (has(*napi, NAPI_STATE_NPSVC)) return false;
  if (!has(*napi, NAPI_STATE_SCHED))
    report(Kind::kNapiMisuse, "completes a NAPI that is not scheduled");
  list_del_init(&napi->poll_list);
  clear_bit(kNotCompleted, &napi->state);
  if (test_and_clear_bit(NAPI_STATE_MISSED, &napi->state)) {
    __napi_schedule(napi);
    return false;
  }
  clear_bit(NAPI_STATE_SCHED, &napi->state);
  if (has(*napi, NAPI_STATE_DISABLE)) wake_up_all(&poll_ended);
  return true;
}

}  // namespace drydock
