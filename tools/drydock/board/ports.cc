// The board's Ethernet ports, as the commands that plug into them see them.
#include "kernel/core/machine.h"
#include "kernel/of/of.h"
#include "kernel/time/time.h"
#include "net/core/core.h"
#include "soc/board.h"
#include "soc/error.h"
#include "soc/ethernet.h"
#include "tools/drydock/board/boot.h"

namespace drydock {
namespace {

constexpr Time kLongestWaitForLink = 10s;

soc::EthernetInterface* interface_at(const std::optional<soc::Node>& node) {
  return node ? dynamic_cast<soc::EthernetInterface*>(board().device(*node)) : nullptr;
}

soc::EthernetInterface* first_interface() {
  if (soc::EthernetInterface* named = interface_at(board().find_node("ethernet0"))) return named;
  for (const auto& each : board().devices()) {
    auto* interface = dynamic_cast<soc::EthernetInterface*>(each.get());
    if (interface && !dynamic_cast<soc::EthernetPhy*>(interface)) return interface;
  }
  return nullptr;
}

}  // namespace

soc::Wire& wire_of(const net_device* dev) {
  const device_node* node = dev ? dev_of_node(dev->dev.parent) : nullptr;
  soc::EthernetInterface* interface = node ? interface_at(board_node(node)) : first_interface();
  if (!interface) throw InputError("the board has no Ethernet port that is enabled and modelled");
  return interface->wire();
}

bool has_ethernet_port() { return first_interface(); }

bool wait_for_link(const net_device& dev) {
  const Time deadline = now() + kLongestWaitForLink;
  // The carrier comes just before the driver is told to start its hardware, so look twice.
  for (int seen = 0; seen < 2;
       seen = netif_carrier_ok(&dev) && wire_of(&dev).link_up() ? seen + 1 : 0) {
    if (now() >= deadline) return false;
    sleep_for(50ms);
  }
  return true;
}

}  // namespace drydock
