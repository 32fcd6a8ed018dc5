// Link modes: their speeds, and the bits that stand for them in registers.
#pragma once

#include <span>

#include "linux/phy.h"

// As in MODE(100baseT_Full).
#define MODE(name) ETHTOOL_LINK_MODE_##name##_BIT

namespace drydock {

struct ModeBit {
  unsigned mode;
  u16 bit;
};
using Layout = std::span<const ModeBit>;

u16 to_register(const unsigned long* modes, Layout layout);
// Changes only the modes that the layout has.
void from_register(unsigned long* modes, Layout layout, int value);
u16 all_bits(Layout layout);

inline constexpr ModeBit kPauseLayout[]{{MODE(Pause), ADVERTISE_PAUSE_CAP},
                                        {MODE(Asym_Pause), ADVERTISE_PAUSE_ASYM}};
inline constexpr ModeBit kAdvertiseLayout[]{{MODE(10baseT_Half), ADVERTISE_10HALF},
                                            {MODE(10baseT_Full), ADVERTISE_10FULL},
                                            {MODE(100baseT_Half), ADVERTISE_100HALF},
                                            {MODE(100baseT_Full), ADVERTISE_100FULL},
                                            kPauseLayout[0],
                                            kPauseLayout[1]};
inline constexpr ModeBit kGigabitLayout[]{{MODE(1000baseT_Half), ADVERTISE_1000HALF},
                                          {MODE(1000baseT_Full), ADVERTISE_1000FULL}};
// The partner's gigabit modes stand this much higher in their register than ours do.
inline constexpr int kGigabitPartnerShift = 2;
inline constexpr ModeBit kMultigigabitLayout[]{{MODE(2500baseT_Full), MDIO_AN_10GBT_CTRL_ADV2_5G},
                                               {MODE(5000baseT_Full), MDIO_AN_10GBT_CTRL_ADV5G},
                                               {MODE(10000baseT_Full), MDIO_AN_10GBT_CTRL_ADV10G}};
inline constexpr ModeBit kEeeLayout[]{{MODE(100baseT_Full), MDIO_EEE_100TX},
                                      {MODE(1000baseT_Full), MDIO_EEE_1000T}};

struct LinkMode {
  unsigned mode;
  int speed;
  int duplex = DUPLEX_FULL;
};

// The best first.
inline constexpr LinkMode kLinkModes[]{{MODE(10000baseT_Full), 10000},
                                       {MODE(10000baseCR_Full), 10000},
                                       {MODE(10000baseER_Full), 10000},
                                       {MODE(10000baseKR_Full), 10000},
                                       {MODE(10000baseKX4_Full), 10000},
                                       {MODE(10000baseLR_Full), 10000},
                                       {MODE(10000baseLRM_Full), 10000},
                                       {MODE(10000baseSR_Full), 10000},
                                       {MODE(5000baseT_Full), 5000},
                                       {MODE(2500baseT_Full), 2500},
                                       {MODE(2500baseX_Full), 2500},
                                       {MODE(1000baseT_Full), 1000},
                                       {MODE(1000baseT_Half), 1000, DUPLEX_HALF},
                                       {MODE(1000baseT1_Full), 1000},
                                       {MODE(1000baseX_Full), 1000},
                                       {MODE(1000baseKX_Full), 1000},
                                       {MODE(100baseT_Full), 100},
                                       {MODE(100baseT1_Full), 100},
                                       {MODE(100baseFX_Full), 100},
                                       {MODE(100baseT_Half), 100, DUPLEX_HALF},
                                       {MODE(100baseFX_Half), 100, DUPLEX_HALF},
                                       {MODE(10baseT_Full), 10},
                                       {MODE(10baseT1L_Full), 10},
                                       {MODE(10baseT1S_Full), 10},
                                       {MODE(10baseT1BRR_Full), 10},
                                       {MODE(10baseT1S_Half), 10, DUPLEX_HALF},
                                       {MODE(10baseT1S_P2MP_Half), 10, DUPLEX_HALF},
                                       {MODE(10baseT_Half), 10, DUPLEX_HALF}};

// Null if there is none.
const LinkMode* best_shared_mode(const unsigned long* ours, const unsigned long* theirs);
const LinkMode* find_mode(const unsigned long* modes, int speed, int duplex);
void keep_up_to_speed(unsigned long* modes, u32 speed);

}  // namespace drydock
