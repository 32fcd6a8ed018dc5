#include "net/core/tx_stall.h"

#include <map>

#include "kernel/check/report.h"
#include "kernel/core/entries.h"
#include "kernel/core/events.h"
#include "net/core/core.h"

namespace drydock {
namespace {

// Longer than a PHY takes to notice a lost link, and shorter than drivers' watchdogs, which would
// restart the device and hide the fault.
constexpr Time kLongestStop = 1500ms;
constexpr Time kCheckInterval = 250ms;

struct Stop {
  Site site;
  Time since;
};

// A queue may have been freed, so only those of registered devices are ever looked at.
std::map<const netdev_queue*, Stop> stops;
soc::Timer* next_check;

void check_queues() {
  std::map<const netdev_queue*, Stop> still;
  for (const net_device& dev : entries<&net_device::dev_list>(init_net.dev_base_head)) {
    const bool could_send =
        dev.flags & IFF_UP && netif_carrier_ok(&dev) && netif_device_present(&dev);
    for (const netdev_queue& queue : tx_queues(dev)) {
      auto stop = stops.extract(&queue);
      if (!stop || !netif_tx_queue_stopped(&queue) || !netif_running(&dev)) continue;
      if (!could_send) stop.mapped().since = now();
      if (now() - stop.mapped().since < kLongestStop) {
        still.insert(std::move(stop));
      } else {
        report_at(stop.mapped().site, Kind::kTxStall, {},
                  "stops the transmit queue of %s, and nothing wakes it though there is a link",
                  dev.name);
      }
    }
  }
  stops = std::move(still);
  if (!stops.empty()) next_check->arm_in(kCheckInterval);
}

void on_stopped(event::QueueStopped& e) {
  const Site site = calling_site();
  if (!site) return;
  stops[e.queue] = {site, now()};
  if (!next_check->armed()) next_check->arm_in(kCheckInterval);
}

}  // namespace

void watch_tx_queues() {
  if (!checks_on) return;
  next_check = new soc::Timer(*cpu.clock, check_queues);
  observe(on_stopped);
}

}  // namespace drydock
