#include "net/phy/modes.h"

#include <array>

namespace drydock {
namespace {

constexpr ModeBit kMultigigabitPartnerLayout[]{{MODE(2500baseT_Full), MDIO_AN_10GBT_STAT_LP2_5G},
                                               {MODE(5000baseT_Full), MDIO_AN_10GBT_STAT_LP5G},
                                               {MODE(10000baseT_Full), MDIO_AN_10GBT_STAT_LP10G}};

std::array<ModeBit, 3> fibre_layout(unsigned mode) {
  return {{{mode, ADVERTISE_1000XFULL},
           {MODE(Pause), ADVERTISE_1000XPAUSE},
           {MODE(Asym_Pause), ADVERTISE_1000XPSE_ASYM}}};
}

u32 from_old(u32 (*convert)(const unsigned long*), u32 old) {
  const __ETHTOOL_DECLARE_LINK_MODE_MASK(modes){old};
  return convert(modes);
}

u32 to_old(void (*convert)(unsigned long*, u32), u32 value) {
  __ETHTOOL_DECLARE_LINK_MODE_MASK(modes){};
  convert(modes, value);
  return modes[0];
}

constexpr unsigned long kCopper = SUPPORTED_Autoneg | SUPPORTED_TP | SUPPORTED_MII;
constexpr unsigned long kBasic = kCopper | SUPPORTED_10baseT_Half | SUPPORTED_10baseT_Full |
                                 SUPPORTED_100baseT_Half | SUPPORTED_100baseT_Full;
constexpr unsigned long kGigabit = kBasic | SUPPORTED_1000baseT_Half | SUPPORTED_1000baseT_Full;

}  // namespace

const unsigned long phy_basic_features[]{kBasic, 0};
const unsigned long phy_basic_t1_features[]{
    SUPPORTED_TP, BIT_MASK(MODE(10baseT1L_Full)) | BIT_MASK(MODE(100baseT1_Full))};
const unsigned long phy_basic_t1s_p2mp_features[]{SUPPORTED_TP,
                                                  BIT_MASK(MODE(10baseT1S_P2MP_Half))};
const unsigned long phy_gbit_features[]{kGigabit, 0};
const unsigned long phy_gbit_fibre_features[]{kGigabit | SUPPORTED_FIBRE, 0};
const unsigned long phy_10gbit_features[]{kGigabit | SUPPORTED_FIBRE | SUPPORTED_AUI |
                                              SUPPORTED_BNC | SUPPORTED_Backplane |
                                              SUPPORTED_10000baseT_Full,
                                          0};
const int phy_basic_ports_array[]{MODE(Autoneg), MODE(TP), MODE(MII)};
const unsigned long phy_eee_cap1_features[]{SUPPORTED_100baseT_Full | SUPPORTED_1000baseT_Full, 0};

u16 to_register(const unsigned long* modes, Layout layout) {
  u16 value = 0;
  for (const ModeBit& each : layout) value |= linkmode_test_bit(each.mode, modes) ? each.bit : 0;
  return value;
}

void from_register(unsigned long* modes, Layout layout, int value) {
  for (const ModeBit& each : layout) linkmode_mod_bit(each.mode, modes, value & each.bit);
}

u16 all_bits(Layout layout) {
  u16 bits = 0;
  for (const ModeBit& each : layout) bits |= each.bit;
  return bits;
}

const LinkMode* best_shared_mode(const unsigned long* ours, const unsigned long* theirs) {
  for (const LinkMode& each : kLinkModes) {
    if (linkmode_test_bit(each.mode, ours) && linkmode_test_bit(each.mode, theirs)) return &each;
  }
  return nullptr;
}

const LinkMode* find_mode(const unsigned long* modes, int speed, int duplex) {
  for (const LinkMode& each : kLinkModes) {
    if (each.speed == speed && each.duplex == duplex && linkmode_test_bit(each.mode, modes))
      return &each;
  }
  return nullptr;
}

void keep_up_to_speed(unsigned long* modes, u32 speed) {
  for (const LinkMode& each : kLinkModes) {
    if (static_cast<u32>(each.speed) > speed) linkmode_clear_bit(each.mode, modes);
  }
}

void ethtool_convert_legacy_u32_to_link_mode(unsigned long* modes, u32 old) {
  linkmode_zero(modes);
  modes[0] = old;
}

bool ethtool_convert_link_mode_to_legacy_u32(u32* old, const unsigned long* modes) {
  *old = modes[0];
  return *old == modes[0] && !modes[1];
}

u32 linkmode_adv_to_mii_adv_t(const unsigned long* modes) {
  return to_register(modes, kAdvertiseLayout);
}
u32 linkmode_adv_to_lcl_adv_t(const unsigned long* modes) {
  return to_register(modes, kPauseLayout);
}
u32 linkmode_adv_to_mii_ctrl1000_t(const unsigned long* modes) {
  return to_register(modes, kGigabitLayout);
}
u32 linkmode_adv_to_mii_10gbt_adv_t(const unsigned long* modes) {
  return to_register(modes, kMultigigabitLayout);
}
u16 linkmode_adv_to_mii_adv_x(const unsigned long* modes, int mode) {
  return to_register(modes, fibre_layout(mode));
}

void mii_adv_mod_linkmode_adv_t(unsigned long* modes, u32 value) {
  from_register(modes, kAdvertiseLayout, value);
}
void mii_ctrl1000_mod_linkmode_adv_t(unsigned long* modes, u32 value) {
  from_register(modes, kGigabitLayout, value);
}
void mii_stat1000_mod_linkmode_lpa_t(unsigned long* modes, u32 value) {
  from_register(modes, kGigabitLayout, value >> kGigabitPartnerShift);
}
void mii_10gbt_stat_mod_linkmode_lpa_t(unsigned long* modes, u32 value) {
  from_register(modes, kMultigigabitPartnerLayout, value);
}

void mii_lpa_mod_linkmode_lpa_t(unsigned long* modes, u32 value) {
  from_register(modes, kAdvertiseLayout, value);
  linkmode_mod_bit(MODE(Autoneg), modes, value & LPA_LPACK);
}

void mii_lpa_mod_linkmode_x(unsigned long* modes, u16 value, int mode) {
  from_register(modes, fibre_layout(mode), value);
  linkmode_mod_bit(MODE(Autoneg), modes, value & LPA_LPACK);
}

u32 ethtool_adv_to_mii_adv_t(u32 modes) { return from_old(linkmode_adv_to_mii_adv_t, modes); }
u32 ethtool_adv_to_mii_ctrl1000_t(u32 modes) {
  return from_old(linkmode_adv_to_mii_ctrl1000_t, modes);
}
u32 mii_adv_to_ethtool_adv_t(u32 value) { return to_old(mii_adv_mod_linkmode_adv_t, value); }
u32 mii_lpa_to_ethtool_lpa_t(u32 value) { return to_old(mii_lpa_mod_linkmode_lpa_t, value); }
u32 mii_ctrl1000_to_ethtool_adv_t(u32 value) {
  return to_old(mii_ctrl1000_mod_linkmode_adv_t, value);
}
u32 mii_stat1000_to_ethtool_lpa_t(u32 value) {
  return to_old(mii_stat1000_mod_linkmode_lpa_t, value);
}

u16 mii_bmcr_encode_fixed(int speed, int duplex) {
  const u16 rate = speed == SPEED_1000 || speed == SPEED_2500 ? BMCR_SPEED1000
                   : speed == SPEED_100                       ? BMCR_SPEED100
                                                              : BMCR_SPEED10;
  return rate | (duplex == DUPLEX_FULL ? BMCR_FULLDPLX : 0);
}

u16 mii_advertise_flowctrl(int wanted) {
  const bool tx = wanted & FLOW_CTRL_TX;
  const bool rx = wanted & FLOW_CTRL_RX;
  return (rx ? ADVERTISE_PAUSE_CAP : 0) | (rx != tx ? ADVERTISE_PAUSE_ASYM : 0);
}

// Table 28B-3: with both asymmetric, the end that is also symmetric is the one that obeys.
u8 mii_resolve_flowctrl_fdx(u16 ours, u16 theirs) {
  if (ours & theirs & ADVERTISE_PAUSE_CAP) return FLOW_CTRL_TX | FLOW_CTRL_RX;
  if (!(ours & theirs & ADVERTISE_PAUSE_ASYM)) return 0;
  return (ours & ADVERTISE_PAUSE_CAP ? FLOW_CTRL_RX : 0) |
         (theirs & ADVERTISE_PAUSE_CAP ? FLOW_CTRL_TX : 0);
}

void linkmode_set_pause(unsigned long* modes, bool tx, bool rx) {
  from_register(modes, kPauseLayout,
                mii_advertise_flowctrl((tx ? FLOW_CTRL_TX : 0) | (rx ? FLOW_CTRL_RX : 0)));
}

void linkmode_resolve_pause(const unsigned long* ours, const unsigned long* theirs, bool* tx,
                            bool* rx) {
  const u8 agreed =
      mii_resolve_flowctrl_fdx(to_register(ours, kPauseLayout), to_register(theirs, kPauseLayout));
  *tx = agreed & FLOW_CTRL_TX;
  *rx = agreed & FLOW_CTRL_RX;
}

const char* phy_modes(phy_interface_t interface) {
#define NAME(mode, name, speed) name,
  static constexpr std::array kNames{__for_each_phy_interface(NAME)};
#undef NAME
  return interface < kNames.size() ? kNames[interface] : "unknown";
}

const char* phy_speed_to_str(int speed) {
  switch (speed) {
    case SPEED_10: return "10Mbps";
    case SPEED_100: return "100Mbps";
    case SPEED_1000: return "1Gbps";
    case SPEED_2500: return "2.5Gbps";
    case SPEED_5000: return "5Gbps";
    case SPEED_10000: return "10Gbps";
    default: return "Unknown";
  }
}

const char* phy_duplex_to_str(unsigned duplex) {
  return duplex == DUPLEX_FULL ? "Full" : duplex == DUPLEX_HALF ? "Half" : "Unknown";
}

}  // namespace drydock
