// What the parts of the PHY library share.
#pragma once

#include <span>

#include "kernel/sched/scheduler.h"
#include "linux/of_mdio.h"

namespace drydock {

void init_phylib();
void init_phy_drivers();

// Reads the identifier at an address. -ENODEV if nothing answers.
int read_phy_id(mii_bus& bus, int address, u32& id);
// Makes a PHY and offers it to the drivers. `node` may be null.
int add_phy(mii_bus& bus, int address, u32 id, device_node* node);
void remove_phy(phy_device& phy);

// Binds the generic driver to a PHY that has found no better, and says whether it is the one bound.
int bind_generic_driver(phy_device& phy);
bool has_generic_driver(const phy_device& phy);

void run_state_machine(work_struct* work);
// These need phy.lock.
int start_negotiation(phy_device& phy);
int resume_locked(phy_device& phy);

int set_phy_interrupts(phy_device& phy, bool enabled);
// Returns 1 if that changed what the PHY advertises.
int write_eee_advertisement(phy_device& phy);

extern const dev_pm_ops kPhySleepOps;

// Which bit of a register stands for which link mode.
struct ModeBit {
  unsigned mode;
  u16 bit;
};
u16 to_register(const unsigned long* modes, std::span<const ModeBit> layout);
void from_register(unsigned long* modes, std::span<const ModeBit> layout, int value);

inline constexpr ModeBit kAdvertiseLayout[]{
    {ETHTOOL_LINK_MODE_10baseT_Half_BIT, ADVERTISE_10HALF},
    {ETHTOOL_LINK_MODE_10baseT_Full_BIT, ADVERTISE_10FULL},
    {ETHTOOL_LINK_MODE_100baseT_Half_BIT, ADVERTISE_100HALF},
    {ETHTOOL_LINK_MODE_100baseT_Full_BIT, ADVERTISE_100FULL},
    {ETHTOOL_LINK_MODE_Pause_BIT, ADVERTISE_PAUSE_CAP},
    {ETHTOOL_LINK_MODE_Asym_Pause_BIT, ADVERTISE_PAUSE_ASYM}};
inline constexpr ModeBit kEeeLayout[]{{ETHTOOL_LINK_MODE_100baseT_Full_BIT, MDIO_EEE_100TX},
                                      {ETHTOOL_LINK_MODE_1000baseT_Full_BIT, MDIO_EEE_1000T}};

struct LinkMode {
  unsigned mode;
  int speed;
  int duplex;
};

// The best first.
inline constexpr LinkMode kLinkModes[]{
    {ETHTOOL_LINK_MODE_1000baseT_Full_BIT, SPEED_1000, DUPLEX_FULL},
    {ETHTOOL_LINK_MODE_1000baseT_Half_BIT, SPEED_1000, DUPLEX_HALF},
    {ETHTOOL_LINK_MODE_100baseT_Full_BIT, SPEED_100, DUPLEX_FULL},
    {ETHTOOL_LINK_MODE_100baseT_Half_BIT, SPEED_100, DUPLEX_HALF},
    {ETHTOOL_LINK_MODE_10baseT_Full_BIT, SPEED_10, DUPLEX_FULL},
    {ETHTOOL_LINK_MODE_10baseT_Half_BIT, SPEED_10, DUPLEX_HALF}};

}  // namespace drydock
