#include "tools/drydock/board/idle_devices.h"

#include <libfdt.h>

#include <map>

#include "kernel/core/events.h"
#include "kernel/core/machine.h"
#include "kernel/of/of.h"
#include "linux/i2c.h"
#include "linux/platform_device.h"
#include "linux/spi/spi.h"
#include "soc/board.h"
#include "tools/drydock/board/device_tree.h"

namespace drydock {
namespace {

// What each node's latest probe gave, unless an earlier one succeeded.
std::map<const device_node*, int> probes;

// The default board has nodes that are the kernel's own, or that need neither driver nor model.
bool is_users_own(const soc::Node& node) {
  static const std::vector<uint8_t> kDefault = load_device_tree({}, {}, {});
  return fdt_path_offset(kDefault.data(), node.path().c_str()) < 0 && !node.property("ranges");
}

std::string first_compatible(const soc::Node& node) {
  return std::string(node.strings("compatible").at(0));
}

template <void (*kVisit)(device&, const soc::Node&)>
void for_each_device_with_a_node() {
  for (const bus_type* bus : {&platform_bus_type, &i2c_bus_type, &spi_bus_type}) {
    bus_for_each_dev(bus, nullptr, nullptr, [](device* dev, void*) {
      if (dev->of_node) kVisit(*dev, board_node(dev->of_node));
      return 0;
    });
  }
}

void explain_if_unmodelled(device& /*dev*/, const soc::Node& node) {
  if (!board().device(node) && node.property("reg") && is_users_own(node))
    pr_warn("%s has no model: none is for \"%s\". --model adds one.\n", node.path().c_str(),
            first_compatible(node).c_str());
}

void explain_if_idle(device& dev, const soc::Node& node) {
  const auto probe = probes.find(dev.of_node);
  if (!list_empty(&dev.deferred_node)) {
    const std::string_view why =
        dev.deferred_reason ? dev.deferred_reason
                            : "its driver did not say, with dev_err_probe(), what it waits for";
    pr_warn("%s is still deferred: %.*s\n", node.path().c_str(),
            static_cast<int>(why.size() - why.ends_with('\n')), why.data());
  } else if (dev.driver || (probe != probes.end() && probe->second == 0) || !is_users_own(node)) {
    return;
  } else if (probe != probes.end()) {
    pr_warn("%s has no driver: its probe failed with %pe\n", node.path().c_str(),
            ERR_PTR(probe->second));
  } else {
    pr_warn("%s has no driver: none that was loaded matches \"%s\"\n", node.path().c_str(),
            first_compatible(node).c_str());
  }
}

}  // namespace

void watch_for_idle_devices() {
  observe<event::SetUpEnded>([](event::SetUpEnded& ended) {
    if (ended.step != event::SetUpEnded::kProbe) return;
    int& result = probes.try_emplace(ended.dev->of_node, ended.error).first->second;
    if (result) result = ended.error;
  });
}

void explain_missing_models() { for_each_device_with_a_node<explain_if_unmodelled>(); }
void explain_idle_devices() { for_each_device_with_a_node<explain_if_idle>(); }

}  // namespace drydock
