// What can be done with any PHY, through the registers of IEEE 802.3 clause 22.
#include "net/phy/phylib.h"

namespace drydock {
namespace {

constexpr ModeBit kStatusLayout[]{{ETHTOOL_LINK_MODE_10baseT_Half_BIT, BMSR_10HALF},
                                  {ETHTOOL_LINK_MODE_10baseT_Full_BIT, BMSR_10FULL},
                                  {ETHTOOL_LINK_MODE_100baseT_Half_BIT, BMSR_100HALF},
                                  {ETHTOOL_LINK_MODE_100baseT_Full_BIT, BMSR_100FULL},
                                  {ETHTOOL_LINK_MODE_Autoneg_BIT, BMSR_ANEGCAPABLE}};
constexpr ModeBit kExtendedStatusLayout[]{
    {ETHTOOL_LINK_MODE_1000baseT_Half_BIT, ESTATUS_1000_THALF},
    {ETHTOOL_LINK_MODE_1000baseT_Full_BIT, ESTATUS_1000_TFULL}};
constexpr ModeBit kGigabitControlLayout[]{
    {ETHTOOL_LINK_MODE_1000baseT_Half_BIT, ADVERTISE_1000HALF},
    {ETHTOOL_LINK_MODE_1000baseT_Full_BIT, ADVERTISE_1000FULL}};
constexpr ModeBit kGigabitPartnerLayout[]{{ETHTOOL_LINK_MODE_1000baseT_Half_BIT, LPA_1000HALF},
                                          {ETHTOOL_LINK_MODE_1000baseT_Full_BIT, LPA_1000FULL}};

u16 all_bits(std::span<const ModeBit> layout) {
  u16 bits = 0;
  for (const ModeBit& each : layout) bits |= each.bit;
  return bits;
}

int read_modes(phy_device* phy, u32 reg, unsigned long* modes, std::span<const ModeBit> layout) {
  const int value = phy_read(phy, reg);
  if (value >= 0) from_register(modes, layout, value);
  return value;
}

// Returns 1 if that changed anything.
int write_advertisement(phy_device* phy) {
  linkmode_and(phy->advertising, phy->advertising, phy->supported);
  const auto write = [phy](u32 reg, std::span<const ModeBit> layout) {
    return phy_modify_changed(phy, reg, all_bits(layout), to_register(phy->advertising, layout));
  };
  int changed = 0;
  for (const int result : {write(MII_ADVERTISE, kAdvertiseLayout),
                           phy->is_gigabit_capable ? write(MII_CTRL1000, kGigabitControlLayout) : 0,
                           write_eee_advertisement(*phy)}) {
    if (result < 0) return result;
    changed |= result;
  }
  return changed;
}

int force_mode(phy_device* phy) {
  phy->pause = phy->asym_pause = 0;
  const u16 speed = phy->speed == SPEED_1000  ? BMCR_SPEED1000
                    : phy->speed == SPEED_100 ? BMCR_SPEED100
                                              : BMCR_SPEED10;
  return phy_modify(phy, MII_BMCR, static_cast<u16>(~(BMCR_LOOPBACK | BMCR_ISOLATE | BMCR_PDOWN)),
                    speed | (phy->duplex == DUPLEX_FULL ? BMCR_FULLDPLX : 0));
}

int read_forced_mode(phy_device* phy) {
  const int control = phy_read(phy, MII_BMCR);
  if (control < 0) return control;
  phy->speed = control & BMCR_SPEED1000  ? SPEED_1000
               : control & BMCR_SPEED100 ? SPEED_100
                                         : SPEED_10;
  phy->duplex = control & BMCR_FULLDPLX ? DUPLEX_FULL : DUPLEX_HALF;
  return 0;
}

int read_negotiated_mode(phy_device* phy) {
  const int page = read_modes(phy, MII_LPA, phy->lp_advertising, kAdvertiseLayout);
  if (page < 0) return page;
  linkmode_mod_bit(ETHTOOL_LINK_MODE_Autoneg_BIT, phy->lp_advertising, page & LPA_LPACK);
  if (phy->is_gigabit_capable) {
    if (const int error = read_modes(phy, MII_STAT1000, phy->lp_advertising, kGigabitPartnerLayout);
        error < 0)
      return error;
  }
  for (const LinkMode& each : kLinkModes) {
    if (!linkmode_test_bit(each.mode, phy->advertising) ||
        !linkmode_test_bit(each.mode, phy->lp_advertising))
      continue;
    phy->speed = each.speed;
    phy->duplex = each.duplex;
    phy->pause = each.duplex == DUPLEX_FULL && page & LPA_PAUSE_CAP;
    phy->asym_pause = each.duplex == DUPLEX_FULL && page & LPA_PAUSE_ASYM;
    break;
  }
  return 0;
}

}  // namespace

const unsigned long phy_eee_cap1_features[]{
    BIT(ETHTOOL_LINK_MODE_100baseT_Full_BIT) | BIT(ETHTOOL_LINK_MODE_1000baseT_Full_BIT), 0};

u16 to_register(const unsigned long* modes, std::span<const ModeBit> layout) {
  u16 value = 0;
  for (const ModeBit& each : layout) value |= linkmode_test_bit(each.mode, modes) ? each.bit : 0;
  return value;
}

void from_register(unsigned long* modes, std::span<const ModeBit> layout, int value) {
  for (const ModeBit& each : layout) linkmode_mod_bit(each.mode, modes, value & each.bit);
}

int write_eee_advertisement(phy_device& phy) {
  if (linkmode_empty(phy.supported_eee)) return 0;
  const u16 offered = phy.eee_cfg.eee_enabled
                          ? to_register(phy.advertising_eee, kEeeLayout) & ~phy.eee_broken_modes
                          : 0;
  return phy_modify_mmd_changed(&phy, MDIO_MMD_AN, MDIO_AN_EEE_ADV, all_bits(kEeeLayout), offered);
}

int genphy_read_abilities(phy_device* phydev) {
  linkmode_set_bit(ETHTOOL_LINK_MODE_TP_BIT, phydev->supported);
  linkmode_set_bit(ETHTOOL_LINK_MODE_MII_BIT, phydev->supported);
  int status = read_modes(phydev, MII_BMSR, phydev->supported, kStatusLayout);
  if (status >= 0 && status & BMSR_ESTATEN)
    status = read_modes(phydev, MII_ESTATUS, phydev->supported, kExtendedStatusLayout);
  if (status < 0) return status;
  // EEE is optional, and a PHY with no MMD registers reads as all ones or all zeros.
  if (const int eee = phy_read_mmd(phydev, MDIO_MMD_PCS, MDIO_PCS_EEE_ABLE);
      eee >= 0 && eee != 0xffff) {
    from_register(phydev->supported_eee, kEeeLayout,
                  eee & to_register(phydev->supported, kEeeLayout));
  }
  return 0;
}

int genphy_soft_reset(phy_device* phydev) {
  if (const int error = phy_modify(phydev, MII_BMCR, BMCR_ISOLATE, BMCR_RESET)) return error;
  int control = 0;
  // Clause 22.2.4.1.1 gives a reset half a second.
  if (const int error = phy_read_poll_timeout(phydev, MII_BMCR, control, !(control & BMCR_RESET),
                                              50'000, 600'000, true))
    return error;
  phydev->suspended = false;
  return phydev->autoneg ? 0 : force_mode(phydev);
}

int genphy_restart_aneg(phy_device* phydev) {
  return phy_modify(phydev, MII_BMCR, BMCR_ISOLATE, BMCR_ANENABLE | BMCR_ANRESTART);
}

int genphy_config_aneg(phy_device* phydev) {
  if (!phydev->autoneg) return force_mode(phydev);
  const int changed = write_advertisement(phydev);
  const int control = changed < 0 ? changed : phy_read(phydev, MII_BMCR);
  if (control < 0) return control;
  const bool negotiating = (control & (BMCR_ANENABLE | BMCR_ISOLATE)) == BMCR_ANENABLE;
  return changed || !negotiating ? genphy_restart_aneg(phydev) : 0;
}

int genphy_update_link(phy_device* phydev) {
  int status = phy_read(phydev, MII_BMSR);
  // The first read tells whether the link has been lost. Polling a link that was up needs just
  // that.
  const bool loss_matters = phydev->link && phydev->irq == PHY_POLL;
  if (status >= 0 && !(status & BMSR_LSTATUS) && !loss_matters) status = phy_read(phydev, MII_BMSR);
  if (status < 0) return status;
  phydev->autoneg_complete = (status & BMSR_ANEGCOMPLETE) != 0;
  phydev->link = status & BMSR_LSTATUS && (!phydev->autoneg || phydev->autoneg_complete);
  return 0;
}

int genphy_read_status(phy_device* phydev) {
  const bool had_link = phydev->link;
  if (const int error = genphy_update_link(phydev)) return error;
  if (phydev->autoneg && had_link && phydev->link) return 0;
  linkmode_zero(phydev->lp_advertising);
  phydev->pause = phydev->asym_pause = 0;
  if (!phydev->autoneg) return read_forced_mode(phydev);
  phydev->speed = SPEED_UNKNOWN;
  phydev->duplex = DUPLEX_UNKNOWN;
  return phydev->autoneg_complete ? read_negotiated_mode(phydev) : 0;
}

int genphy_suspend(phy_device* phydev) { return phy_set_bits(phydev, MII_BMCR, BMCR_PDOWN); }

int genphy_resume(phy_device* phydev) { return phy_clear_bits(phydev, MII_BMCR, BMCR_PDOWN); }

}  // namespace drydock
