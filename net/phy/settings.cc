// What a PHY is to offer, as the MAC's driver and the user choose it.
#include <algorithm>

#include "net/phy/phylib.h"

namespace drydock {
namespace {

void offer_all_supported(phy_device& phy) { linkmode_copy(phy.advertising, phy.supported); }

void offer_pause(phy_device& phy) {
  from_register(phy.advertising, kPauseLayout, to_register(phy.supported, kPauseLayout));
}

// Has the state machine negotiate again, if it is running.
int apply_settings(phy_device& phy) {
  if (!phy_is_started(&phy)) return _phy_start_aneg(&phy);
  phy.state = PHY_UP;
  phy_trigger_machine(&phy);
  return 0;
}

int offer(phy_device& phy, const unsigned long* modes) {
  if (linkmode_equal(modes, phy.advertising)) return 0;
  linkmode_copy(phy.advertising, modes);
  const int changed = phy_config_aneg(&phy);
  return changed < 0 ? changed : 1;
}

}  // namespace

void phy_advertise_supported(phy_device* phydev) {
  const u16 pause = to_register(phydev->advertising, kPauseLayout);
  offer_all_supported(*phydev);
  from_register(phydev->advertising, kPauseLayout, pause);
}

void phy_set_max_speed(phy_device* phydev, u32 speed) {
  keep_up_to_speed(phydev->supported, speed);
  phy_advertise_supported(phydev);
}

int phy_speed_down(phy_device* phydev, bool sync) {
  const MutexLock lock(phydev->lock);
  __ETHTOOL_DECLARE_LINK_MODE_MASK(modes);
  linkmode_and(modes, phydev->advertising, phydev->lp_advertising);
  const LinkMode* slowest = nullptr;
  for (const LinkMode& each : kLinkModes)
    slowest = linkmode_test_bit(each.mode, modes) ? &each : slowest;
  if (!phydev->autoneg || !slowest) return phydev->autoneg ? -EINVAL : 0;
  linkmode_copy(phydev->adv_old, phydev->advertising);
  linkmode_copy(modes, phydev->advertising);
  keep_up_to_speed(modes, slowest->speed);
  int result = offer(*phydev, modes);
  if (result <= 0 || !sync) return std::min(result, 0);
  const int waited =
      read_poll_timeout(phy_aneg_done, result, result, 100'000, 10'000'000, true, phydev);
  return result < 0 ? result : waited;
}

int phy_speed_up(phy_device* phydev) {
  const MutexLock lock(phydev->lock);
  if (!phydev->autoneg || linkmode_empty(phydev->adv_old)) return 0;
  const int result = offer(*phydev, phydev->adv_old);
  linkmode_zero(phydev->adv_old);
  return std::min(result, 0);
}

void phy_remove_link_mode(phy_device* phydev, u32 mode) {
  linkmode_clear_bit(mode, phydev->supported);
  phy_advertise_supported(phydev);
}

void phy_support_sym_pause(phy_device* phydev) {
  linkmode_clear_bit(ETHTOOL_LINK_MODE_Asym_Pause_BIT, phydev->supported);
  offer_pause(*phydev);
}

void phy_support_asym_pause(phy_device* phydev) { offer_pause(*phydev); }

void phy_set_sym_pause(phy_device* phydev, bool rx, bool tx, bool autoneg) {
  linkmode_mod_bit(ETHTOOL_LINK_MODE_Pause_BIT, phydev->supported, rx && tx && autoneg);
  offer_all_supported(*phydev);
}

void phy_set_asym_pause(phy_device* phydev, bool rx, bool tx) {
  const u16 before = to_register(phydev->advertising, kPauseLayout);
  linkmode_set_pause(phydev->advertising, tx, rx);
  if (phydev->autoneg && before != to_register(phydev->advertising, kPauseLayout))
    phy_start_aneg(phydev);
}

bool phy_validate_pause(phy_device* phydev, ethtool_pauseparam* wanted) {
  return (!wanted->rx_pause || linkmode_test_bit(MODE(Pause), phydev->supported)) &&
         (wanted->rx_pause == wanted->tx_pause ||
          linkmode_test_bit(MODE(Asym_Pause), phydev->supported));
}

void phy_get_pause(phy_device* phydev, bool* tx, bool* rx) {
  *tx = *rx = false;
  if (phydev->duplex == DUPLEX_FULL)
    linkmode_resolve_pause(phydev->advertising, phydev->lp_advertising, tx, rx);
}

void phy_disable_eee(phy_device* phydev) {
  linkmode_zero(phydev->supported_eee);
  linkmode_zero(phydev->advertising_eee);
  phydev->eee_cfg.eee_enabled = phydev->eee_cfg.tx_lpi_enabled = false;
}

int phy_init_eee(phy_device* phydev, bool clock_may_stop) {
  ethtool_keee eee{};
  if (const int error = phy_ethtool_get_eee(phydev, &eee)) return error;
  if (!eee.eee_active) return -EPROTONOSUPPORT;
  return clock_may_stop
             ? phy_set_bits_mmd(phydev, MDIO_MMD_PCS, MDIO_CTRL1, MDIO_PCS_CTRL1_CLKSTOP_EN)
             : 0;
}

void phy_support_eee(phy_device* phydev) {
  linkmode_copy(phydev->advertising_eee, phydev->supported_eee);
  phydev->eee_cfg.eee_enabled = phydev->eee_cfg.tx_lpi_enabled = true;
}

void phy_ethtool_ksettings_get(phy_device* phy, ethtool_link_ksettings* settings) {
  const MutexLock lock(phy->lock);
  settings->base = {static_cast<u32>(phy->speed),
                    static_cast<u8>(phy->duplex),
                    static_cast<u8>(phy->port),
                    static_cast<u8>(phy->mdio.addr),
                    static_cast<u8>(phy->autoneg),
                    phy->mdix,
                    phy->mdix_ctrl,
                    static_cast<u8>(phy->is_internal ? XCVR_INTERNAL : XCVR_EXTERNAL),
                    phy->master_slave_get,
                    phy->master_slave_state,
                    static_cast<u8>(phy->rate_matching)};
  linkmode_copy(settings->link_modes.supported, phy->supported);
  linkmode_copy(settings->link_modes.advertising, phy->advertising);
  linkmode_copy(settings->link_modes.lp_advertising, phy->lp_advertising);
}

int phy_ethtool_get_link_ksettings(net_device* dev, ethtool_link_ksettings* settings) {
  if (dev->phydev) phy_ethtool_ksettings_get(dev->phydev, settings);
  return dev->phydev ? 0 : -ENODEV;
}

int phy_ethtool_set_link_ksettings(net_device* dev, const ethtool_link_ksettings* settings) {
  return dev->phydev ? phy_ethtool_ksettings_set(dev->phydev, settings) : -ENODEV;
}

int phy_ethtool_ksettings_set(phy_device* phy, const ethtool_link_ksettings* settings) {
  const ethtool_link_settings& wanted = settings->base;
  __ETHTOOL_DECLARE_LINK_MODE_MASK(offered);
  const bool offers_some = linkmode_and(offered, settings->link_modes.advertising, phy->supported);
  if (wanted.phy_address != phy->mdio.addr || wanted.autoneg > AUTONEG_ENABLE ||
      !(wanted.autoneg ? offers_some
                       : find_mode(phy->supported, static_cast<int>(wanted.speed), wanted.duplex) !=
                             nullptr)) {
    return -EINVAL;
  }
  const MutexLock lock(phy->lock);
  phy->autoneg = wanted.autoneg;
  phy->mdix_ctrl = wanted.eth_tp_mdix_ctrl;
  if (!wanted.autoneg) {
    phy->speed = static_cast<int>(wanted.speed);
    phy->duplex = wanted.duplex;
  }
  linkmode_copy(phy->advertising, offered);
  linkmode_mod_bit(ETHTOOL_LINK_MODE_Autoneg_BIT, phy->advertising, wanted.autoneg);
  phy->master_slave_set = wanted.master_slave_cfg;
  return apply_settings(*phy);
}

int phy_ethtool_nway_reset(net_device* dev) {
  if (!dev->phydev) return -ENODEV;
  const MutexLock lock(dev->phydev->lock);
  return phy_restart_aneg(dev->phydev);
}

int genphy_c45_ethtool_get_eee(phy_device* phydev, ethtool_keee* eee) {
  const int partner = linkmode_empty(phydev->supported_eee)
                          ? 0
                          : phy_read_mmd(phydev, MDIO_MMD_AN, MDIO_AN_EEE_LPABLE);
  if (partner < 0) return partner;
  linkmode_copy(eee->supported, phydev->supported_eee);
  linkmode_copy(eee->advertised, phydev->advertising_eee);
  from_register(eee->lp_advertised, kEeeLayout, partner);
  eee->eee_enabled = phydev->eee_cfg.eee_enabled;
  eee->tx_lpi_enabled = phydev->eee_cfg.tx_lpi_enabled;
  eee->eee_active =
      eee->eee_enabled && phydev->link && partner & to_register(eee->advertised, kEeeLayout);
  return 0;
}

int genphy_c45_ethtool_set_eee(phy_device* phydev, ethtool_keee* eee) {
  __ETHTOOL_DECLARE_LINK_MODE_MASK(unsupported);
  if (linkmode_andnot(unsupported, eee->advertised, phydev->supported_eee)) return -EINVAL;
  linkmode_copy(phydev->advertising_eee,
                linkmode_empty(eee->advertised) ? phydev->supported_eee : eee->advertised);
  phydev->eee_cfg = {eee->tx_lpi_timer, eee->tx_lpi_enabled, eee->eee_enabled};
  const int changed = write_eee_advertisement(*phydev);
  return changed > 0 ? phy_restart_aneg(phydev) : changed;
}

int phy_ethtool_get_eee(phy_device* phydev, ethtool_keee* eee) {
  if (!phydev->drv) return -EIO;
  const MutexLock lock(phydev->lock);
  return genphy_c45_ethtool_get_eee(phydev, eee);
}

int phy_ethtool_set_eee(phy_device* phydev, ethtool_keee* eee) {
  if (!phydev->drv) return -EIO;
  const MutexLock lock(phydev->lock);
  return genphy_c45_ethtool_set_eee(phydev, eee);
}

void phy_ethtool_get_wol(phy_device* phydev, ethtool_wolinfo* wol) {
  if (phydev->drv && phydev->drv->get_wol) phydev->drv->get_wol(phydev, wol);
}

int phy_ethtool_set_wol(phy_device* phydev, ethtool_wolinfo* wol) {
  if (!phydev->drv || !phydev->drv->set_wol) return -EOPNOTSUPP;
  const MutexLock lock(phydev->lock);
  return phydev->drv->set_wol(phydev, wol);
}

int phy_ethtool_get_sset_count(phy_device* phydev) {
  const phy_driver* driver = phydev->drv;
  if (!driver) return -EIO;
  if (!driver->get_sset_count || !driver->get_strings || !driver->get_stats) return -EOPNOTSUPP;
  const MutexLock lock(phydev->lock);
  return driver->get_sset_count(phydev);
}

int phy_ethtool_get_strings(phy_device* phydev, u8* names) {
  if (!phydev->drv) return -EIO;
  const MutexLock lock(phydev->lock);
  phydev->drv->get_strings(phydev, names);
  return 0;
}

int phy_ethtool_get_stats(phy_device* phydev, ethtool_stats* stats, u64* values) {
  if (!phydev->drv) return -EIO;
  const MutexLock lock(phydev->lock);
  phydev->drv->get_stats(phydev, stats, values);
  return 0;
}

int phy_mii_ioctl(phy_device* phydev, ifreq* request, int command) {
  mii_ioctl_data& data = *if_mii(request);
  mii_bus* bus = phydev->mdio.bus;
  const int port = mdio_phy_id_prtad(data.phy_id);
  const int mmd = mdio_phy_id_devad(data.phy_id);
  if (command == SIOCSMIIREG) {
    return mdio_phy_id_is_c45(data.phy_id)
               ? mdiobus_c45_write(bus, port, mmd, data.reg_num, data.val_in)
               : mdiobus_write(bus, data.phy_id, data.reg_num, data.val_in);
  }
  if (command != SIOCGMIIPHY && command != SIOCGMIIREG) return -EOPNOTSUPP;
  if (command == SIOCGMIIPHY) data.phy_id = phydev->mdio.addr;
  const int value = mdio_phy_id_is_c45(data.phy_id) ? mdiobus_c45_read(bus, port, mmd, data.reg_num)
                                                    : mdiobus_read(bus, data.phy_id, data.reg_num);
  data.val_out = value;
  return std::min(value, 0);
}

int phy_do_ioctl(net_device* dev, ifreq* request, int command) {
  return dev->phydev ? phy_mii_ioctl(dev->phydev, request, command) : -ENODEV;
}

int phy_do_ioctl_running(net_device* dev, ifreq* request, int command) {
  return netif_running(dev) ? phy_do_ioctl(dev, request, command) : -ENODEV;
}

}  // namespace drydock
