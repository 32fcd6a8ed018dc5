// What a PHY is to offer, as the MAC's driver and the user choose it.
#include <algorithm>

#include "net/phy/phylib.h"

namespace drydock {
namespace {

void offer_all_supported(phy_device& phy) { linkmode_copy(phy.advertising, phy.supported); }

void offer_pause(phy_device& phy) {
  const auto pause_bits = std::span(kAdvertiseLayout).last(2);
  from_register(phy.advertising, pause_bits, to_register(phy.supported, pause_bits));
}

bool supports(const phy_device& phy, const ethtool_link_settings& wanted) {
  return std::ranges::any_of(kLinkModes, [&](const LinkMode& each) {
    return std::cmp_equal(each.speed, wanted.speed) && each.duplex == wanted.duplex &&
           linkmode_test_bit(each.mode, phy.supported);
  });
}

}  // namespace

void phy_set_max_speed(phy_device* phydev, u32 speed) {
  for (const LinkMode& each : kLinkModes) {
    if (std::cmp_greater(each.speed, speed)) linkmode_clear_bit(each.mode, phydev->supported);
  }
  const auto pause_bits = std::span(kAdvertiseLayout).last(2);
  const u16 pause = to_register(phydev->advertising, pause_bits);
  offer_all_supported(*phydev);
  from_register(phydev->advertising, pause_bits, pause);
}

void phy_remove_link_mode(phy_device* phydev, u32 mode) {
  linkmode_clear_bit(mode, phydev->supported);
  phy_set_max_speed(phydev, U32_MAX);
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

void phy_support_eee(phy_device* phydev) {
  linkmode_copy(phydev->advertising_eee, phydev->supported_eee);
  phydev->eee_cfg.eee_enabled = phydev->eee_cfg.tx_lpi_enabled = true;
}

int phy_ethtool_get_link_ksettings(net_device* dev, ethtool_link_ksettings* settings) {
  phy_device* phy = dev->phydev;
  if (!phy) return -ENODEV;
  const MutexLock lock(phy->lock);
  settings->base = {static_cast<u32>(phy->speed),
                    static_cast<u8>(phy->duplex),
                    static_cast<u8>(phy->port),
                    static_cast<u8>(phy->mdio.addr),
                    static_cast<u8>(phy->autoneg),
                    phy->mdix,
                    phy->mdix_ctrl};
  linkmode_copy(settings->link_modes.supported, phy->supported);
  linkmode_copy(settings->link_modes.advertising, phy->advertising);
  linkmode_copy(settings->link_modes.lp_advertising, phy->lp_advertising);
  return 0;
}

int phy_ethtool_set_link_ksettings(net_device* dev, const ethtool_link_ksettings* settings) {
  phy_device* phy = dev->phydev;
  if (!phy) return -ENODEV;
  const ethtool_link_settings& wanted = settings->base;
  __ETHTOOL_DECLARE_LINK_MODE_MASK(offered);
  const bool offers_some = linkmode_and(offered, settings->link_modes.advertising, phy->supported);
  if (wanted.phy_address != phy->mdio.addr || wanted.autoneg > AUTONEG_ENABLE ||
      !(wanted.autoneg ? offers_some : supports(*phy, wanted))) {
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
  if (!phy_is_started(phy)) return start_negotiation(*phy);
  phy->state = PHY_UP;
  phy_trigger_machine(phy);
  return 0;
}

int phy_ethtool_nway_reset(net_device* dev) {
  if (!dev->phydev) return -ENODEV;
  const MutexLock lock(dev->phydev->lock);
  return genphy_restart_aneg(dev->phydev);
}

int phy_ethtool_get_eee(phy_device* phydev, ethtool_keee* eee) {
  if (!phydev->drv) return -EIO;
  const MutexLock lock(phydev->lock);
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

int phy_ethtool_set_eee(phy_device* phydev, ethtool_keee* eee) {
  if (!phydev->drv) return -EIO;
  __ETHTOOL_DECLARE_LINK_MODE_MASK(unsupported);
  if (linkmode_andnot(unsupported, eee->advertised, phydev->supported_eee)) return -EINVAL;
  const MutexLock lock(phydev->lock);
  linkmode_copy(phydev->advertising_eee,
                linkmode_empty(eee->advertised) ? phydev->supported_eee : eee->advertised);
  phydev->eee_cfg = {eee->tx_lpi_timer, eee->tx_lpi_enabled, eee->eee_enabled};
  const int changed = write_eee_advertisement(*phydev);
  return changed > 0 ? genphy_restart_aneg(phydev) : changed;
}

int phy_mii_ioctl(phy_device* phydev, ifreq* request, int command) {
  mii_ioctl_data& data = *if_mii(request);
  if (command == SIOCSMIIREG)
    return mdiobus_write(phydev->mdio.bus, data.phy_id, data.reg_num, data.val_in);
  if (command != SIOCGMIIPHY && command != SIOCGMIIREG) return -EOPNOTSUPP;
  if (command == SIOCGMIIPHY) data.phy_id = phydev->mdio.addr;
  const int value = mdiobus_read(phydev->mdio.bus, data.phy_id, data.reg_num);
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
