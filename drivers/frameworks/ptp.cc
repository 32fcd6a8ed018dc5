#include <deque>
#include <map>

#include "drivers/frameworks/frameworks.h"
#include "kernel/lib/format.h"
#include "linux/ptp_clock_kernel.h"

namespace drydock {

struct ptp_clock : delayed_work {
  int index = 0;
  ptp_clock_info* info = nullptr;
  device* dev = nullptr;
  std::deque<struct ptp_clock_event> events;
};

namespace {

constexpr size_t kMostEvents = 128;

const class_ kPtpClass{.name = "ptp"};
std::map<int, ptp_clock> clocks;

void run_aux_work(work_struct* work) {
  auto* ptp = static_cast<ptp_clock*>(to_delayed_work(work));
  if (const long delay = ptp->info->do_aux_work(ptp->info); delay >= 0)
    schedule_delayed_work(ptp, delay);
}

}  // namespace

void init_ptp() { class_register(&kPtpClass); }

ptp_clock* ptp_clock_register(ptp_clock_info* info, device* parent) {
  int index = 0;
  while (clocks.contains(index)) ++index;
  ptp_clock& ptp = clocks[index];
  ptp.index = index;
  ptp.info = info;
  INIT_DELAYED_WORK(&ptp, run_aux_work);
  ptp.dev = device_create(&kPtpClass, parent, 0, &ptp, "ptp%d", index);
  if (!IS_ERR(ptp.dev)) return &ptp;
  const long error = PTR_ERR(ptp.dev);
  clocks.erase(index);
  return error_pointer(error);
}

int ptp_clock_unregister(ptp_clock* ptp) {
  ptp_cancel_worker_sync(ptp);
  device_unregister(ptp->dev);
  clocks.erase(ptp_clock_index(ptp));
  return 0;
}

int ptp_clock_index(ptp_clock* ptp) { return ptp->index; }

void ptp_clock_event(ptp_clock* ptp, struct ptp_clock_event* event) {
  if (ptp->events.size() == kMostEvents) ptp->events.pop_front();
  ptp->events.push_back(*event);
}

int ptp_find_pin(ptp_clock* ptp, ptp_pin_function function, unsigned channel) {
  for (int pin = 0; pin < ptp->info->n_pins; ++pin) {
    const ptp_pin_desc& setting = ptp->info->pin_config[pin];
    if (setting.func == function && setting.chan == channel) return pin;
  }
  return -1;
}

int ptp_schedule_worker(ptp_clock* ptp, unsigned long delay) {
  return mod_delayed_work(system_wq, ptp, delay);
}

void ptp_cancel_worker_sync(ptp_clock* ptp) { cancel_delayed_work_sync(ptp); }

ptp_clock_info* find_ptp_clock(int index) {
  return clocks.contains(index) ? clocks[index].info : nullptr;
}

bool take_ptp_event(int index, struct ptp_clock_event& event) {
  if (!clocks.contains(index) || clocks[index].events.empty()) return false;
  event = clocks[index].events.front();
  clocks[index].events.pop_front();
  return true;
}

}  // namespace drydock
