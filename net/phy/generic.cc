// What can be done with any PHY through the registers of IEEE 802.3 clause 22, for twisted pair
// (clauses 28 and 40) and for fibre (clause 37).
#include "net/phy/phylib.h"

namespace drydock {
namespace {

constexpr ModeBit kStatusLayout[]{{MODE(10baseT_Half), BMSR_10HALF},
                                  {MODE(10baseT_Full), BMSR_10FULL},
                                  {MODE(100baseT_Half), BMSR_100HALF},
                                  {MODE(100baseT_Full), BMSR_100FULL},
                                  {MODE(Autoneg), BMSR_ANEGCAPABLE}};
constexpr ModeBit kExtendedStatusLayout[]{{MODE(1000baseT_Half), ESTATUS_1000_THALF},
                                          {MODE(1000baseT_Full), ESTATUS_1000_TFULL},
                                          {MODE(1000baseX_Full), ESTATUS_1000_XFULL}};

constexpr u16 kRoleBits = CTL1000_ENABLE_MASTER | CTL1000_AS_MASTER | CTL1000_PREFER_MASTER;

int read_modes(phy_device* phy, u32 reg, unsigned long* modes, Layout layout) {
  const int value = phy_read(phy, reg);
  if (value >= 0) from_register(modes, layout, value);
  return value;
}

// These two return 1 if they changed anything.
int write_advertisement(phy_device* phy) {
  linkmode_and(phy->advertising, phy->advertising, phy->supported);
  const auto write = [phy](u32 reg, Layout layout) {
    return phy_modify_changed(phy, reg, all_bits(layout), to_register(phy->advertising, layout));
  };
  return any_changed({write(MII_ADVERTISE, kAdvertiseLayout),
                      phy->is_gigabit_capable ? write(MII_CTRL1000, kGigabitLayout) : 0,
                      write_eee_advertisement(*phy)});
}

int write_role(phy_device* phy) {
  if (!phy->is_gigabit_capable || phy->master_slave_set <= MASTER_SLAVE_CFG_UNKNOWN) return 0;
  static constexpr u16 kBits[]{CTL1000_PREFER_MASTER, 0, CTL1000_ENABLE_MASTER | CTL1000_AS_MASTER,
                               CTL1000_ENABLE_MASTER};
  if (phy->master_slave_set > MASTER_SLAVE_CFG_SLAVE_FORCE) return -EOPNOTSUPP;
  return phy_modify_changed(phy, MII_CTRL1000, kRoleBits,
                            kBits[phy->master_slave_set - MASTER_SLAVE_CFG_MASTER_PREFERRED]);
}

// Gives 1 if the mode has to be read again.
int begin_status(phy_device* phy) {
  const bool had_link = phy->link;
  if (const int error = genphy_update_link(phy)) return error;
  if (phy->autoneg && had_link && phy->link) return 0;
  forget_mode(*phy);
  return 1;
}

}  // namespace

void forget_mode(phy_device& phy) {
  phy.speed = SPEED_UNKNOWN;
  phy.duplex = DUPLEX_UNKNOWN;
  phy.pause = phy.asym_pause = 0;
}

int write_eee_advertisement(phy_device& phy) {
  if (linkmode_empty(phy.supported_eee)) return 0;
  const u16 offered = phy.eee_cfg.eee_enabled
                          ? to_register(phy.advertising_eee, kEeeLayout) & ~phy.eee_broken_modes
                          : 0;
  return phy_modify_mmd_changed(&phy, MDIO_MMD_AN, MDIO_AN_EEE_ADV, all_bits(kEeeLayout), offered);
}

int genphy_read_abilities(phy_device* phydev) {
  linkmode_set_bit(MODE(TP), phydev->supported);
  linkmode_set_bit(MODE(MII), phydev->supported);
  int status = read_modes(phydev, MII_BMSR, phydev->supported, kStatusLayout);
  if (status >= 0 && status & BMSR_ESTATEN)
    status = read_modes(phydev, MII_ESTATUS, phydev->supported, kExtendedStatusLayout);
  if (status < 0) return status;
  genphy_c45_read_eee_abilities(phydev);  // EEE is optional, so a failure is no error.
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
  return phydev->autoneg ? 0 : genphy_setup_forced(phydev);
}

int genphy_setup_forced(phy_device* phydev) {
  phydev->pause = phydev->asym_pause = 0;
  return phy_modify(phydev, MII_BMCR,
                    static_cast<u16>(~(BMCR_LOOPBACK | BMCR_ISOLATE | BMCR_PDOWN)),
                    mii_bmcr_encode_fixed(phydev->speed, phydev->duplex));
}

int genphy_restart_aneg(phy_device* phydev) {
  return phy_modify(phydev, MII_BMCR, BMCR_ISOLATE, BMCR_ANENABLE | BMCR_ANRESTART);
}

int genphy_check_and_restart_aneg(phy_device* phydev, bool restart) {
  const int control = restart ? 0 : phy_read(phydev, MII_BMCR);
  if (control < 0) return control;
  const bool negotiating = (control & (BMCR_ANENABLE | BMCR_ISOLATE)) == BMCR_ANENABLE;
  return negotiating ? 0 : genphy_restart_aneg(phydev);
}

int __genphy_config_aneg(phy_device* phydev, bool changed) {
  const int written =
      any_changed({write_role(phydev), phydev->autoneg ? write_advertisement(phydev) : 0});
  if (written < 0) return written;
  return phydev->autoneg ? genphy_check_and_restart_aneg(phydev, changed || written)
                         : genphy_setup_forced(phydev);
}

int genphy_config_aneg(phy_device* phydev) { return __genphy_config_aneg(phydev, false); }

int genphy_aneg_done(phy_device* phydev) {
  const int status = phy_read(phydev, MII_BMSR);
  return status < 0 ? status : status & BMSR_ANEGCOMPLETE;
}

int genphy_update_link(phy_device* phydev) {
  int status = phy_read(phydev, MII_BMSR);
  // The first read tells whether the link has been lost. Polling a link that was up needs just
  // that.
  const bool loss_matters = phydev->link && phy_polling_mode(phydev);
  if (status >= 0 && !(status & BMSR_LSTATUS) && !loss_matters) status = phy_read(phydev, MII_BMSR);
  if (status < 0) return status;
  phydev->autoneg_complete = (status & BMSR_ANEGCOMPLETE) != 0;
  phydev->link = status & BMSR_LSTATUS && (!phydev->autoneg || phydev->autoneg_complete);
  return 0;
}

int genphy_read_lpa(phy_device* phydev) {
  if (!phydev->autoneg) linkmode_zero(phydev->lp_advertising);
  const bool is_known = phydev->autoneg && phydev->autoneg_complete;
  const int gigabit = is_known && phydev->is_gigabit_capable ? phy_read(phydev, MII_STAT1000) : 0;
  if (gigabit < 0) return gigabit;
  if (gigabit & LPA_1000MSFAIL) {
    phydev_err(phydev, "the two ends cannot agree which is the master\n");
    return -ENOLINK;
  }
  const int page = is_known ? phy_read(phydev, MII_LPA) : 0;
  if (page < 0) return page;
  mii_stat1000_mod_linkmode_lpa_t(phydev->lp_advertising, gigabit);
  mii_lpa_mod_linkmode_lpa_t(phydev->lp_advertising, page);
  return 0;
}

int genphy_read_master_slave(phy_device* phydev) {
  const int control = phy_read(phydev, MII_CTRL1000);
  const int status = control < 0 ? control : phy_read(phydev, MII_STAT1000);
  if (status < 0) return status;
  if (control & CTL1000_ENABLE_MASTER) {
    phydev->master_slave_get =
        control & CTL1000_AS_MASTER ? MASTER_SLAVE_CFG_MASTER_FORCE : MASTER_SLAVE_CFG_SLAVE_FORCE;
  } else {
    phydev->master_slave_get = control & CTL1000_PREFER_MASTER ? MASTER_SLAVE_CFG_MASTER_PREFERRED
                                                               : MASTER_SLAVE_CFG_SLAVE_PREFERRED;
  }
  phydev->master_slave_state = status & LPA_1000MSFAIL  ? MASTER_SLAVE_STATE_ERR
                               : !phydev->link          ? MASTER_SLAVE_STATE_UNKNOWN
                               : status & LPA_1000MSRES ? MASTER_SLAVE_STATE_MASTER
                                                        : MASTER_SLAVE_STATE_SLAVE;
  return 0;
}

int genphy_read_status_fixed(phy_device* phydev) {
  const int control = phy_read(phydev, MII_BMCR);
  if (control < 0) return control;
  phydev->speed = control & BMCR_SPEED1000  ? SPEED_1000
                  : control & BMCR_SPEED100 ? SPEED_100
                                            : SPEED_10;
  phydev->duplex = control & BMCR_FULLDPLX ? DUPLEX_FULL : DUPLEX_HALF;
  return 0;
}

void phy_resolve_aneg_pause(phy_device* phydev) {
  if (phydev->duplex != DUPLEX_FULL) return;
  phydev->pause = linkmode_test_bit(MODE(Pause), phydev->lp_advertising);
  phydev->asym_pause = linkmode_test_bit(MODE(Asym_Pause), phydev->lp_advertising);
}

void phy_resolve_aneg_linkmode(phy_device* phydev) {
  if (const LinkMode* best = best_shared_mode(phydev->advertising, phydev->lp_advertising)) {
    phydev->speed = best->speed;
    phydev->duplex = best->duplex;
  }
  phy_resolve_aneg_pause(phydev);
}

int genphy_read_status(phy_device* phydev) {
  if (const int changed = begin_status(phydev); changed <= 0) return changed;
  if (const int error = phydev->is_gigabit_capable ? genphy_read_master_slave(phydev) : 0)
    return error;
  if (const int error = genphy_read_lpa(phydev)) return error;
  if (!phydev->autoneg) return genphy_read_status_fixed(phydev);
  if (phydev->autoneg_complete) phy_resolve_aneg_linkmode(phydev);
  return 0;
}

int genphy_suspend(phy_device* phydev) { return phy_set_bits(phydev, MII_BMCR, BMCR_PDOWN); }

int genphy_resume(phy_device* phydev) { return phy_clear_bits(phydev, MII_BMCR, BMCR_PDOWN); }

int genphy_loopback(phy_device* phydev, bool enable) {
  if (!enable) {
    const int error = phy_clear_bits(phydev, MII_BMCR, BMCR_LOOPBACK);
    return error ? error : phy_config_aneg(phydev);
  }
  int status = phy_write(phydev, MII_BMCR,
                         BMCR_LOOPBACK | mii_bmcr_encode_fixed(phydev->speed, phydev->duplex));
  return status ? status
                : phy_read_poll_timeout(phydev, MII_BMSR, status, status & BMSR_LSTATUS, 5000,
                                        500'000, true);
}

irqreturn_t genphy_handle_interrupt_no_ack(phy_device* phydev) {
  phy_trigger_machine(phydev);
  return IRQ_NONE;
}

int genphy_c37_config_aneg(phy_device* phydev) {
  if (!phydev->autoneg) return genphy_setup_forced(phydev);
  linkmode_and(phydev->advertising, phydev->advertising, phydev->supported);
  int changed = phy_modify(phydev, MII_BMCR, BMCR_SPEED100, BMCR_SPEED1000);
  if (!changed) {
    changed = phy_modify_changed(
        phydev, MII_ADVERTISE,
        ADVERTISE_1000XFULL | ADVERTISE_1000XHALF | ADVERTISE_1000XPAUSE | ADVERTISE_1000XPSE_ASYM,
        linkmode_adv_to_mii_adv_x(phydev->advertising, MODE(1000baseX_Full)));
  }
  return changed < 0 ? changed : genphy_check_and_restart_aneg(phydev, changed);
}

int genphy_c37_read_status(phy_device* phydev, bool* changed) {
  const int result = begin_status(phydev);
  *changed = result > 0;
  if (result <= 0) return result;
  if (!phydev->autoneg) return genphy_read_status_fixed(phydev);
  if (!phydev->autoneg_complete) return 0;
  const int page = phy_read(phydev, MII_LPA);
  if (page < 0) return page;
  mii_lpa_mod_linkmode_x(phydev->lp_advertising, page, MODE(1000baseX_Full));
  phy_resolve_aneg_linkmode(phydev);
  return 0;
}

}  // namespace drydock
