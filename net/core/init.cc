#include "net/core/core.h"
#include "net/ipv4/ipv4.h"
#include "net/phy/phylib.h"

namespace drydock {

void init_network() {
  init_skbs();
  init_netdevs();
  init_transmit();
  init_receive();
  init_phylib();
  init_ipv4();
}

}  // namespace drydock
