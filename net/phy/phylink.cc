// phylink's state machine. One work item compares the link with what the MAC was last told.
#include "net/phy/phylink.h"

#include <array>

#include "linux/phy_fixed.h"
#include "linux/rtnetlink.h"

namespace drydock {
namespace {

unsigned negotiation_mode(const phylink& link) {
  if (!link.pcs->neg_mode) return link.mode;
  const phy_interface_t interface = link.settings.interface;
  const bool is_fibre = phy_interface_mode_is_8023z(interface);
  if (!is_fibre && interface != PHY_INTERFACE_MODE_SGMII &&
      interface != PHY_INTERFACE_MODE_QSGMII && interface != PHY_INTERFACE_MODE_QUSGMII &&
      interface != PHY_INTERFACE_MODE_USXGMII && interface != PHY_INTERFACE_MODE_10G_QXGMII)
    return PHYLINK_PCS_NEG_NONE;
  if (link.mode != MLO_AN_INBAND) return PHYLINK_PCS_NEG_OUTBAND;
  return !is_fibre || linkmode_test_bit(MODE(Autoneg), link.settings.advertising)
             ? PHYLINK_PCS_NEG_INBAND_ENABLED
             : PHYLINK_PCS_NEG_INBAND_DISABLED;
}

void change_pcs(phylink& link, phylink_pcs* pcs) {
  if (link.pcs && link.pcs->ops->pcs_disable) link.pcs->ops->pcs_disable(link.pcs);
  if (link.pcs) link.pcs->phylink = nullptr;
  if (pcs) pcs->phylink = &link;
  link.pcs = pcs;
}

int set_up_mac(phylink& link, phy_interface_t interface) {
  const phylink_mac_ops& ops = *link.ops;
  link.settings.interface = interface;
  phylink_pcs* pcs = pcs_for(link, interface);
  if (IS_ERR(pcs)) return PTR_ERR_OR_ZERO(pcs);
  if (const int error = ops.mac_prepare ? ops.mac_prepare(link.config, link.mode, interface) : 0;
      error < 0)
    return error;
  const bool is_new = pcs != link.pcs;
  if (is_new) change_pcs(link, pcs);
  if (pcs && pcs->ops->pcs_pre_config) pcs->ops->pcs_pre_config(pcs, interface);
  // The speed and duplex come with mac_link_up().
  phylink_link_state state = link.settings;
  state.speed = SPEED_UNKNOWN;
  state.duplex = DUPLEX_UNKNOWN;
  state.link = false;
  ops.mac_config(link.config, link.mode, &state);
  if (pcs && pcs->ops->pcs_post_config) pcs->ops->pcs_post_config(pcs, interface);
  if (pcs && is_new && pcs->ops->pcs_enable) pcs->ops->pcs_enable(pcs);
  configure_pcs(link, is_new);
  return ops.mac_finish ? ops.mac_finish(link.config, link.mode, interface) : 0;
}

void reconfigure(phylink& link, phy_interface_t interface) {
  if (const int error = set_up_mac(link, interface); error < 0)
    netdev_err(link.dev, "cannot set the MAC up for %s: %pe\n", phy_modes(interface),
               ERR_PTR(error));
}

void take_down(phylink& link) {
  link.is_up = false;
  netif_carrier_off(link.dev);
  link.ops->mac_link_down(link.config, link.mode, link.settings.interface);
  netdev_info(link.dev, "Link is Down\n");
}

void bring_up(phylink& link, const phylink_link_state& state) {
  const bool is_paced = state.rate_matching == RATE_MATCH_PAUSE;
  const int speed = is_paced ? top_speed(state.interface) : state.speed;
  const int duplex = is_paced ? DUPLEX_FULL : state.duplex;
  const bool tx_pause = state.pause & MLO_PAUSE_TX;
  const bool rx_pause = state.pause & MLO_PAUSE_RX;
  link.is_up = true;
  if (link.pcs && link.pcs->ops->pcs_link_up)
    link.pcs->ops->pcs_link_up(link.pcs, negotiation_mode(link), state.interface, speed, duplex);
  link.ops->mac_link_up(link.config, link.phy, link.mode, state.interface, speed, duplex, tx_pause,
                        rx_pause || is_paced);
  netif_carrier_on(link.dev);
  netdev_info(link.dev, "Link is Up - %s/%s - flow control %s\n", phy_speed_to_str(state.speed),
              phy_duplex_to_str(state.duplex), flow_control_text(tx_pause, rx_pause));
}

void resolve(work_struct* work) {
  phylink& link = *container_of(work, phylink, resolve.work);
  const MutexLock lock(link.lock);
  if (link.asleep) return;
  const phylink_link_state state = link.started ? present_state(link) : phylink_link_state{};
  const bool is_other_interface = state.link && state.interface != link.settings.interface;
  if ((std::exchange(link.was_lost, false) || !state.link || is_other_interface) && link.is_up)
    take_down(link);
  if (is_other_interface) reconfigure(link, state.interface);
  if (state.link && !link.is_up) bring_up(link, state);
  const bool polls = link.mode == MLO_AN_FIXED
                         ? link.config->poll_fixed_state
                         : link.mode == MLO_AN_INBAND && link.pcs && link.pcs->poll;
  if (link.started && polls) schedule_delayed_work(&link.resolve, HZ);
}

int agreed_pause(const phylink_link_state& state) {
  bool tx = false;
  bool rx = false;
  if (state.duplex == DUPLEX_FULL)
    linkmode_resolve_pause(state.advertising, state.lp_advertising, &tx, &rx);
  return (tx ? MLO_PAUSE_TX : 0) | (rx ? MLO_PAUSE_RX : 0);
}

phylink_link_state in_band_state(phylink& link) {
  phylink_link_state state = link.settings;
  if (linkmode_test_bit(MODE(Autoneg), state.advertising)) {
    state.speed = SPEED_UNKNOWN;
    state.duplex = DUPLEX_UNKNOWN;
  }
  state.pause = MLO_PAUSE_NONE;
  state.link = link.pcs != nullptr;
  if (link.pcs) link.pcs->ops->pcs_get_state(link.pcs, &state);
  if (!link.phy) return state;
  // SGMII carries no pause bits, and the PHY may have gone over to another interface.
  state.link = link.from_phy.link && (state.link || link.from_phy.interface != state.interface);
  state.interface = link.from_phy.interface;
  state.pause = link.from_phy.pause;
  return state;
}

int choose_mode(phylink& link, const device_node* node) {
  fixed_phy_status fixed{};
  const int error = read_fixed_link(node, fixed);
  if (of_property_match_string(node, "managed", "in-band-status") == 0 ||
      link.config->default_an_inband) {
    link.mode = MLO_AN_INBAND;
    return error == -ENODEV ? 0 : -EINVAL;
  }
  if (error) return error == -ENODEV ? 0 : error;
  link.mode = MLO_AN_FIXED;
  phylink_link_state& settings = link.settings;
  settings.link = true;
  settings.speed = fixed.speed;
  settings.duplex = fixed.duplex;
  const LinkMode* mode = find_mode(link.supported, fixed.speed, fixed.duplex);
  if (!mode) netdev_warn(link.dev, "the MAC cannot have a fixed link of %d Mbit/s\n", fixed.speed);
  for (const LinkMode& each : kLinkModes)
    linkmode_mod_bit(each.mode, link.supported, &each == mode);
  if (mode) linkmode_set_bit(mode->mode, settings.lp_advertising);
  linkmode_mod_bit(MODE(Pause), settings.lp_advertising, fixed.pause);
  linkmode_mod_bit(MODE(Asym_Pause), settings.lp_advertising, fixed.asym_pause);
  return 0;
}

int connect(phylink& link, phy_device& phy, u32 flags) {
  if (WARN(!phylink_expects_phy(&link), "connects a PHY to a link that is fixed, or is fibre"))
    return -EINVAL;
  if (link.phy) return -EBUSY;
  if (link.wanted_interface == PHY_INTERFACE_MODE_NA) link.settings.interface = phy.interface;
  if (link.config->mac_requires_rxc) flags |= PHY_F_RXC_ALWAYS_ON;
  if (const int error = phy_attach_direct(link.dev, &phy, flags, link.settings.interface))
    return error;
  if (const int error = fit_phy(link, phy)) {
    phy_detach(&phy);
    return error;
  }
  netdev_info(link.dev, "PHY [%s] driver [%s]\n", phydev_name(&phy), phy.drv->name);
  link.phy = &phy;
  link.from_phy = {.interface = phy.interface};
  linkmode_copy(link.supported, phy.supported);
  linkmode_copy(link.settings.advertising, phy.advertising);
  phy.phylink = &link;
  phy.mac_managed_pm = link.config->mac_managed_pm;
  request_phy_interrupt(phy);
  return 0;
}

}  // namespace

phylink_link_state present_state(phylink& link) {
  phylink_link_state state = link.mode == MLO_AN_PHY     ? link.from_phy
                             : link.mode == MLO_AN_FIXED ? link.settings
                                                         : in_band_state(link);
  if (link.mode == MLO_AN_FIXED) {
    if (link.config->get_fixed_state) link.config->get_fixed_state(link.config, &state);
    state.pause = agreed_pause(state);
  }
  if (!(link.settings.pause & MLO_PAUSE_AN)) state.pause = link.settings.pause;
  return state;
}

void configure_pcs(phylink& link, bool restart) {
  if (!link.pcs) return;
  const phylink_link_state& settings = link.settings;
  const int changed =
      link.pcs->ops->pcs_config(link.pcs, negotiation_mode(link), settings.interface,
                                settings.advertising, settings.pause & MLO_PAUSE_AN);
  if (changed < 0) netdev_err(link.dev, "cannot set the PCS up: %pe\n", ERR_PTR(changed));
  if ((changed > 0 || restart) && link.mode == MLO_AN_INBAND &&
      phy_interface_mode_is_8023z(settings.interface) &&
      linkmode_test_bit(MODE(Autoneg), settings.advertising))
    link.pcs->ops->pcs_an_restart(link.pcs);
}

void tell_phylink(phy_device& phy) {
  phylink& link = *phy.phylink;
  bool tx = false;
  bool rx = false;
  phy_get_pause(&phy, &tx, &rx);
  link.from_phy = {.interface = phy.interface,
                   .link = phy.link,
                   .speed = phy.speed,
                   .duplex = phy.duplex,
                   .pause = (tx ? MLO_PAUSE_TX : 0) | (rx ? MLO_PAUSE_RX : 0),
                   .rate_matching = phy.rate_matching};
  phylink_mac_change(&link, phy.link);
}

void phylink_mac_change(phylink* link, bool up) {
  link->was_lost |= !up;
  if (link->started) mod_delayed_work(system_wq, &link->resolve, 0);
}

void phylink_pcs_change(phylink_pcs* pcs, bool up) {
  if (pcs->phylink) phylink_mac_change(pcs->phylink, up);
}

phylink* phylink_create(phylink_config* config, const fwnode_handle* fwnode,
                        phy_interface_t interface, const phylink_mac_ops* ops) {
  if (phy_interface_empty(config->supported_interfaces)) {
    dev_err(config->dev, "phylink: supported_interfaces is empty\n");
    return error_pointer(-EINVAL);
  }
  auto* link = static_cast<phylink*>(kmalloc(sizeof(phylink), GFP_KERNEL));
  if (!link) return error_pointer(-ENOMEM);
  *link = {.config = config,
           .ops = ops,
           .dev = to_net_dev(config->dev),
           .wanted_interface = interface,
           .settings = {.interface = interface,
                        .speed = SPEED_UNKNOWN,
                        .duplex = DUPLEX_UNKNOWN,
                        .pause = MLO_PAUSE_AN}};
  mutex_init(&link->lock);
  INIT_DELAYED_WORK(&link->resolve, resolve);
  netif_carrier_off(link->dev);
  add_possible_modes(*link, interface, RATE_MATCH_NONE, link->supported);
  if (const int error = choose_mode(*link, to_of_node(fwnode))) {
    kfree(link);
    return error_pointer(error);
  }
  linkmode_copy(link->settings.advertising, link->supported);
  return link;
}

void phylink_destroy(phylink* link) {
  WARN(link->phy, "destroys a phylink whose PHY is still connected");
  cancel_delayed_work_sync(&link->resolve);
  kfree(link);
}

bool phylink_expects_phy(phylink* link) {
  return link->mode == MLO_AN_PHY ||
         (link->mode == MLO_AN_INBAND && !phy_interface_mode_is_8023z(link->settings.interface));
}

int phylink_connect_phy(phylink* link, phy_device* phy) { return connect(*link, *phy, 0); }

int phylink_of_phy_connect(phylink* link, device_node* mac_node, u32 flags) {
  if (!phylink_expects_phy(link)) return 0;
  device_node* node = nullptr;
  for (const char* name : {"phy-handle", "phy", "phy-device"})
    node = node ? node : of_parse_phandle(mac_node, name, 0);
  if (!node) return link->mode == MLO_AN_PHY ? -ENODEV : 0;
  phy_device* phy = of_phy_find_device(node);
  of_node_put(node);
  if (!phy) return -ENODEV;
  const int error = connect(*link, *phy, flags);
  put_device(&phy->mdio.dev);
  return error;
}

void phylink_disconnect_phy(phylink* link) {
  ASSERT_RTNL();
  if (!link->phy) return;
  flush_delayed_work(&link->resolve);
  link->from_phy.link = false;
  phy_disconnect(std::exchange(link->phy, nullptr));
}

void phylink_start(phylink* link) {
  ASSERT_RTNL();
  static constexpr std::array kModes{"phy", "fixed", "inband"};
  netdev_info(link->dev, "configuring for %s/%s link mode\n", kModes[link->mode],
              phy_modes(link->settings.interface));
  netif_carrier_off(link->dev);
  {
    const MutexLock lock(link->lock);
    reconfigure(*link, link->settings.interface);
    link->started = true;
  }
  phylink_mac_change(link, true);
  if (link->phy) phy_start(link->phy);
}

void phylink_stop(phylink* link) {
  ASSERT_RTNL();
  if (link->phy) phy_stop(link->phy);
  link->started = link->asleep = false;
  cancel_delayed_work_sync(&link->resolve);
  const MutexLock lock(link->lock);
  if (link->is_up) take_down(*link);
  change_pcs(*link, nullptr);
}

void phylink_suspend(phylink* link, bool mac_wakes) {
  ASSERT_RTNL();
  if (!mac_wakes) return phylink_stop(link);
  const MutexLock lock(link->lock);
  link->asleep = true;
  netif_carrier_off(link->dev);
}

void phylink_resume(phylink* link) {
  ASSERT_RTNL();
  if (!link->asleep) return phylink_start(link);
  {
    // The MAC may have lost its settings, so it goes through it all again.
    const MutexLock lock(link->lock);
    if (link->is_up) take_down(*link);
    reconfigure(*link, link->settings.interface);
    link->asleep = false;
  }
  phylink_mac_change(link, true);
}

}  // namespace drydock
