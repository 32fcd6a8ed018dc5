#include "net/core/core.h"
#include "net/core/virtual_devices.h"
#include "net/inet/inet.h"
#include "net/phy/phylib.h"

namespace drydock {

void init_network() {
  init_skbs();
  init_netdevs();
  init_transmit();
  init_receive();
  init_phylib();
  init_loopback();
  init_vlans();
  init_inet();
}

}  // namespace drydock
