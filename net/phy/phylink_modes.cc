// Which link modes a MAC, its PCS and its PHY have in common.
#include <array>

#include "net/phy/phylink.h"

namespace drydock {
namespace {

struct Capability {
  unsigned long bit;
  int speed;
  int duplex = DUPLEX_FULL;
};
constexpr Capability kCapabilities[]{{MAC_10HD, 10, DUPLEX_HALF},
                                     {MAC_10FD, 10},
                                     {MAC_100HD, 100, DUPLEX_HALF},
                                     {MAC_100FD, 100},
                                     {MAC_1000HD, 1000, DUPLEX_HALF},
                                     {MAC_1000FD, 1000},
                                     {MAC_2500FD, 2500},
                                     {MAC_5000FD, 5000},
                                     {MAC_10000FD, 10000}};

// These run at their top speed and no other.
bool has_one_speed(phy_interface_t interface) {
  return interface == PHY_INTERFACE_MODE_TBI || interface == PHY_INTERFACE_MODE_XGMII ||
         interface == PHY_INTERFACE_MODE_TRGMII || interface == PHY_INTERFACE_MODE_10GKR ||
         interface == PHY_INTERFACE_MODE_1000BASEKX ||
         (interface >= PHY_INTERFACE_MODE_100BASEX && interface <= PHY_INTERFACE_MODE_25GBASER);
}

}  // namespace

int top_speed(phy_interface_t interface) {
#define SPEED(mode, name, speed) speed,
  static constexpr std::array kSpeeds{__for_each_phy_interface(SPEED)};
#undef SPEED
  return kSpeeds[interface];
}

phylink_pcs* pcs_for(const phylink& link, phy_interface_t interface) {
  return link.ops->mac_select_pcs ? link.ops->mac_select_pcs(link.config, interface) : nullptr;
}

int add_possible_modes(const phylink& link, phy_interface_t interface, int rate_matching,
                       unsigned long* modes) {
  if (!test_bit(interface, link.config->supported_interfaces)) return -EINVAL;
  const unsigned long can = link.ops->mac_get_caps ? link.ops->mac_get_caps(link.config, interface)
                                                   : link.config->mac_capabilities;
  phylink_link_state state{.interface = interface};
  state.advertising[0] = SUPPORTED_Autoneg | SUPPORTED_TP | SUPPORTED_AUI | SUPPORTED_MII |
                         SUPPORTED_FIBRE | SUPPORTED_BNC | SUPPORTED_Backplane |
                         (can & MAC_SYM_PAUSE ? SUPPORTED_Pause : 0) |
                         (can & MAC_ASYM_PAUSE ? SUPPORTED_Asym_Pause : 0);
  const int top = top_speed(interface);
  // A PHY that pauses the MAC can pass slower traffic over an interface that stays fast.
  const bool can_match =
      rate_matching == RATE_MATCH_PAUSE && can & MAC_SYM_PAUSE && can & MAC_ASYM_PAUSE;
  for (const Capability& each : kCapabilities) {
    if (!(can & each.bit) || each.speed > top || (has_one_speed(interface) && each.speed != top))
      continue;
    for (const LinkMode& mode : kLinkModes) {
      const bool is_matched = can_match && each.speed == top && mode.speed < top;
      if (mode.duplex == each.duplex && (mode.speed == each.speed || is_matched))
        linkmode_set_bit(mode.mode, state.advertising);
    }
  }
  phylink_pcs* pcs = pcs_for(link, interface);
  if (IS_ERR(pcs)) return PTR_ERR_OR_ZERO(pcs);
  if (pcs && pcs->ops->pcs_validate && pcs->ops->pcs_validate(pcs, state.advertising, &state) < 0)
    return -EINVAL;
  linkmode_or(modes, modes, state.advertising);
  return 0;
}

int fit_phy(phylink& link, phy_device& phy) {
  __ETHTOOL_DECLARE_LINK_MODE_MASK(possible){};
  for (int each = 0; each < PHY_INTERFACE_MODE_MAX; ++each) {
    const auto interface = static_cast<phy_interface_t>(each);
    if (phy_interface_empty(phy.possible_interfaces) ? interface != phy.interface : !test_bit(each, phy.possible_interfaces))
      continue;
    add_possible_modes(link, interface,
                       phy.drv->get_rate_matching ? phy.drv->get_rate_matching(&phy, interface) : 0,
                       possible);
  }
  if (!best_shared_mode(possible, phy.supported)) {
    netdev_warn(link.dev, "the MAC and the PHY have no mode in common over %s\n",
                phy_modes(phy.interface));
    return -EINVAL;
  }
  phy_support_asym_pause(&phy);
  linkmode_and(phy.supported, phy.supported, possible);
  linkmode_and(phy.advertising, phy.advertising, possible);
  return 0;
}

void phylink_limit_mac_speed(phylink_config* config, u32 speed) {
  for (const Capability& each : kCapabilities) {
    if (static_cast<u32>(each.speed) > speed) config->mac_capabilities &= ~each.bit;
  }
}

}  // namespace drydock
