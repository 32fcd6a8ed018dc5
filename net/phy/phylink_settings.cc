// What the user can ask of a phylink.
#include "linux/rtnetlink.h"
#include "net/phy/phylink.h"

namespace drydock {
namespace {

int set_in_band(phylink& link, const ethtool_link_settings& wanted, const unsigned long* offered) {
  const MutexLock lock(link.lock);
  linkmode_copy(link.settings.advertising, offered);
  linkmode_mod_bit(MODE(Autoneg), link.settings.advertising, wanted.autoneg);
  link.settings.speed = wanted.autoneg ? SPEED_UNKNOWN : static_cast<int>(wanted.speed);
  link.settings.duplex = wanted.autoneg ? DUPLEX_UNKNOWN : wanted.duplex;
  configure_pcs(link, false);
  return 0;
}

}  // namespace

int phylink_ethtool_ksettings_get(phylink* link, ethtool_link_ksettings* settings) {
  ASSERT_RTNL();
  if (link->phy) phy_ethtool_ksettings_get(link->phy, settings);
  linkmode_copy(settings->link_modes.supported, link->supported);
  if (link->phy) return 0;
  const MutexLock lock(link->lock);
  const phylink_link_state state = present_state(*link);
  settings->base = {.speed = static_cast<u32>(state.speed),
                    .duplex = static_cast<u8>(state.duplex),
                    .port = PORT_MII,
                    .autoneg = linkmode_test_bit(MODE(Autoneg), state.advertising)};
  linkmode_copy(settings->link_modes.advertising, state.advertising);
  linkmode_copy(settings->link_modes.lp_advertising, state.lp_advertising);
  return 0;
}

int phylink_ethtool_ksettings_set(phylink* link, const ethtool_link_ksettings* settings) {
  ASSERT_RTNL();
  if (link->phy) return phy_ethtool_ksettings_set(link->phy, settings);
  const ethtool_link_settings& wanted = settings->base;
  __ETHTOOL_DECLARE_LINK_MODE_MASK(offered);
  linkmode_and(offered, settings->link_modes.advertising, link->supported);
  if (wanted.autoneg ? !best_shared_mode(offered, offered)
                     : !find_mode(link->supported, static_cast<int>(wanted.speed), wanted.duplex))
    return -EINVAL;
  // A fixed link supports one mode, so it has just been asked for what it has.
  return link->mode == MLO_AN_FIXED ? 0 : set_in_band(*link, wanted, offered);
}

int phylink_ethtool_nway_reset(phylink* link) {
  ASSERT_RTNL();
  const int error = link->phy ? phy_restart_aneg(link->phy) : 0;
  const MutexLock lock(link->lock);
  configure_pcs(*link, true);
  return error;
}

void phylink_ethtool_get_pauseparam(phylink* link, ethtool_pauseparam* pause) {
  const int chosen = link->settings.pause;
  *pause = {(chosen & MLO_PAUSE_AN) != 0, (chosen & MLO_PAUSE_RX) != 0,
            (chosen & MLO_PAUSE_TX) != 0};
}

int phylink_ethtool_set_pauseparam(phylink* link, ethtool_pauseparam* pause) {
  ASSERT_RTNL();
  const u16 can = to_register(link->supported, kPauseLayout);
  if (link->mode == MLO_AN_FIXED || !can) return -EOPNOTSUPP;
  if (!(can & ADVERTISE_PAUSE_ASYM) && pause->rx_pause != pause->tx_pause) return -EINVAL;
  const int chosen = (pause->autoneg ? MLO_PAUSE_AN : 0) | (pause->rx_pause ? MLO_PAUSE_RX : 0) |
                     (pause->tx_pause ? MLO_PAUSE_TX : 0);
  // What is negotiated reaches the MAC when the link comes back. What is forced must be made to.
  const bool must_retell =
      chosen != link->settings.pause && !(chosen & link->settings.pause & MLO_PAUSE_AN);
  {
    const MutexLock lock(link->lock);
    link->settings.pause = chosen;
    linkmode_set_pause(link->settings.advertising, pause->tx_pause, pause->rx_pause);
    configure_pcs(*link, false);
  }
  if (link->phy) phy_set_asym_pause(link->phy, pause->rx_pause, pause->tx_pause);
  if (must_retell) phylink_mac_change(link, false);
  return 0;
}

void phylink_ethtool_get_wol(phylink* link, ethtool_wolinfo* wol) {
  wol->supported = wol->wolopts = 0;
  if (link->phy) phy_ethtool_get_wol(link->phy, wol);
}

int phylink_ethtool_set_wol(phylink* link, ethtool_wolinfo* wol) {
  return link->phy ? phy_ethtool_set_wol(link->phy, wol) : -EOPNOTSUPP;
}

int phylink_ethtool_get_eee(phylink* link, ethtool_keee* eee) {
  return link->phy ? phy_ethtool_get_eee(link->phy, eee) : -EOPNOTSUPP;
}

int phylink_ethtool_set_eee(phylink* link, ethtool_keee* eee) {
  return link->phy ? phy_ethtool_set_eee(link->phy, eee) : -EOPNOTSUPP;
}

int phylink_init_eee(phylink* link, bool clock_may_stop) {
  return link->phy ? phy_init_eee(link->phy, clock_may_stop) : -EOPNOTSUPP;
}

int phylink_speed_down(phylink* link, bool sync) {
  return link->phy ? phy_speed_down(link->phy, sync) : 0;
}
int phylink_speed_up(phylink* link) { return link->phy ? phy_speed_up(link->phy) : 0; }

// With no PHY, enough of one is made up for a program to see the link.
int phylink_mii_ioctl(phylink* link, ifreq* request, int command) {
  if (link->phy) return phy_mii_ioctl(link->phy, request, command);
  if (link->mode == MLO_AN_PHY || command < SIOCGMIIPHY || command > SIOCSMIIREG)
    return -EOPNOTSUPP;
  mii_ioctl_data& data = *if_mii(request);
  if (command == SIOCGMIIPHY) data.phy_id = 0;
  const MutexLock lock(link->lock);
  const phylink_link_state state = present_state(*link);
  const fixed_phy_status status{state.link != 0, state.speed, state.duplex,
                                linkmode_test_bit(MODE(Pause), state.lp_advertising),
                                linkmode_test_bit(MODE(Asym_Pause), state.lp_advertising)};
  if (command != SIOCSMIIREG)
    data.val_out = data.phy_id ? 0xffff : made_up_register(status, data.reg_num);
  return 0;
}

}  // namespace drydock
