// What the parts of phylink share.
#pragma once

#include "linux/phylink.h"
#include "net/phy/phylib.h"

namespace drydock {

struct phylink {
  phylink_config* config;
  const phylink_mac_ops* ops;
  net_device* dev;
  unsigned mode;                     // MLO_AN_...
  phy_interface_t wanted_interface;  // As the driver gave it.
  __ETHTOOL_DECLARE_LINK_MODE_MASK(supported);
  phy_device* phy;
  phylink_pcs* pcs;

  mutex lock;                   // For the rest, and held while the MAC is told of a change.
  phylink_link_state settings;  // What the MAC is set up for, and what the user has chosen.
  phylink_link_state from_phy;
  bool started;
  bool asleep;    // The link stays up for the MAC, but the stack is not to use it.
  bool is_up;     // As the MAC was last told.
  bool was_lost;  // It must be taken down, even if it is back already.
  delayed_work resolve;
};

int top_speed(phy_interface_t interface);
// Null if it needs none, or an ERR_PTR().
phylink_pcs* pcs_for(const phylink& link, phy_interface_t interface);
// Adds to `modes` those that the MAC and its PCS can carry over this interface.
int add_possible_modes(const phylink& link, phy_interface_t interface, int rate_matching,
                       unsigned long* modes);
// Narrows the PHY down to what the MAC can do.
int fit_phy(phylink& link, phy_device& phy);

// These need the lock.
phylink_link_state present_state(phylink& link);
void configure_pcs(phylink& link, bool restart);

}  // namespace drydock
