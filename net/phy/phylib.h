// What the parts of the PHY library share.
#pragma once

#include "kernel/lib/format.h"
#include "kernel/sched/scheduler.h"
#include "linux/of_mdio.h"
#include "linux/phy_fixed.h"
#include "net/phy/modes.h"

namespace drydock {

void init_phylib();
void init_phy_drivers();

// For a new device of either kind. It then has a reference, whether or not this fails.
int init_mdio_device(mdio_device& mdio, mii_bus& bus, int address);
// Registers what get_phy_device() or its kin gave, for `node` if that is not null, or frees it.
int add_phy(phy_device* phy, device_node* node);

// Binds the generic driver to a PHY that has found no better, and says whether it is the one bound.
int bind_generic_driver(phy_device& phy);
bool has_generic_driver(const phy_device& phy);

inline bool has_only_clause_45(const phy_device& phy) {
  return phy.is_c45 && !(phy.c45_ids.devices_in_package & MDIO_DEVS_C22PRESENT);
}

void run_state_machine(work_struct* work);
// These need phy.lock.
int resume_locked(phy_device& phy);
void tell_phylink(phy_device& phy);

int set_phy_interrupts(phy_device& phy, bool enabled);
void request_phy_interrupt(phy_device& phy);
// Returns 1 if that changed what the PHY advertises.
int write_eee_advertisement(phy_device& phy);
// What was known of the link no longer holds.
void forget_mode(phy_device& phy);

// For writes that each give 1 for a change: the first error, or whether any changed.
inline int any_changed(std::initializer_list<int> results) {
  int changed = 0;
  for (const int result : results) {
    if (result < 0) return result;
    changed |= result;
  }
  return changed;
}

// -ENODEV if the MAC's node describes none.
int read_fixed_link(const device_node* mac_node, fixed_phy_status& status);
// What a PHY with this link would have in a register.
u16 made_up_register(const fixed_phy_status& status, int reg);

// "rx/tx", "rx", "tx" or "off".
const char* flow_control_text(bool tx, bool rx);

extern const dev_pm_ops kPhySleepOps;

}  // namespace drydock
