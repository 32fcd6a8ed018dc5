// What can be done with any PHY through the registers of IEEE 802.3 clause 45. A single-pair
// (BASE-T1) PHY negotiates by clause 98, in registers of its own.
#include <algorithm>

#include "net/phy/phylib.h"

namespace drydock {
namespace {

constexpr ModeBit kNegotiatesLayout[]{{MODE(Autoneg), MDIO_AN_STAT1_ABLE}};
constexpr ModeBit kOpticalLayout[]{{MODE(10000baseSR_Full), MDIO_PMA_STAT2_10GBSR},
                                   {MODE(10000baseLR_Full), MDIO_PMA_STAT2_10GBLR},
                                   {MODE(10000baseER_Full), MDIO_PMA_STAT2_10GBER}};
constexpr ModeBit kExtendedLayout[]{{MODE(10000baseLRM_Full), MDIO_PMA_EXTABLE_10GBLRM},
                                    {MODE(10000baseT_Full), MDIO_PMA_EXTABLE_10GBT},
                                    {MODE(10000baseKX4_Full), MDIO_PMA_EXTABLE_10GBKX4},
                                    {MODE(10000baseKR_Full), MDIO_PMA_EXTABLE_10GBKR},
                                    {MODE(1000baseT_Full), MDIO_PMA_EXTABLE_1000BT},
                                    {MODE(1000baseKX_Full), MDIO_PMA_EXTABLE_1000BKX},
                                    {MODE(100baseT_Full), MDIO_PMA_EXTABLE_100BTX},
                                    {MODE(100baseT_Half), MDIO_PMA_EXTABLE_100BTX},
                                    {MODE(10baseT_Full), MDIO_PMA_EXTABLE_10BT},
                                    {MODE(10baseT_Half), MDIO_PMA_EXTABLE_10BT}};
constexpr ModeBit kMultigigabitAbilityLayout[]{{MODE(2500baseT_Full), MDIO_PMA_NG_EXTABLE_2_5GBT},
                                               {MODE(5000baseT_Full), MDIO_PMA_NG_EXTABLE_5GBT}};
constexpr ModeBit kSinglePairAbilityLayout[]{{MODE(10baseT1L_Full), MDIO_PMA_PMD_BT1_B10L_ABLE},
                                             {MODE(100baseT1_Full), MDIO_PMA_PMD_BT1_B100_ABLE},
                                             {MODE(1000baseT1_Full), MDIO_PMA_PMD_BT1_B1000_ABLE}};
constexpr ModeBit kSinglePairLayout[]{{MODE(10baseT1L_Full), MDIO_AN_T1_ADV_M_B10L},
                                      {MODE(100baseT1_Full), MDIO_AN_T1_ADV_M_100BT1},
                                      {MODE(1000baseT1_Full), MDIO_AN_T1_ADV_M_1000BT1}};

// How the PMA's two control registers choose a speed.
struct Rate {
  int speed;
  u16 selection;
  u16 type;
};
constexpr Rate kRates[]{{SPEED_10, 0, MDIO_PMA_CTRL2_10BT},
                        {SPEED_100, MDIO_PMA_CTRL1_SPEED100, MDIO_PMA_CTRL2_100BTX},
                        {SPEED_1000, MDIO_PMA_CTRL1_SPEED1000, MDIO_PMA_CTRL2_1000BT},
                        {SPEED_2500, MDIO_CTRL1_SPEED2_5G, MDIO_PMA_CTRL2_2_5GBT},
                        {SPEED_5000, MDIO_CTRL1_SPEED5G, MDIO_PMA_CTRL2_5GBT},
                        {SPEED_10000, MDIO_CTRL1_SPEED10G, MDIO_PMA_CTRL2_10GBT}};
constexpr u16 kWholeType = 0x3f;

int read_pma(phy_device* phy, u32 reg) { return phy_read_mmd(phy, MDIO_MMD_PMAPMD, reg); }
int read_negotiator(phy_device* phy, u32 reg) { return phy_read_mmd(phy, MDIO_MMD_AN, reg); }

int learn(unsigned long* modes, Layout layout, int value) {
  if (value >= 0) from_register(modes, layout, value);
  return value;
}

bool is_single_pair(phy_device* phy) {
  if (phy->pma_extable < 0) phy->pma_extable = read_pma(phy, MDIO_PMA_EXTABLE);
  return phy->pma_extable >= 0 && phy->pma_extable & MDIO_PMA_EXTABLE_BT1;
}

u32 negotiation_control(phy_device* phy) {
  return is_single_pair(phy) ? MDIO_AN_T1_CTRL : MDIO_CTRL1;
}
u32 negotiation_status(phy_device* phy) {
  return is_single_pair(phy) ? MDIO_AN_T1_STAT : MDIO_STAT1;
}

bool wants_to_be_master(const phy_device* phy) {
  return phy->master_slave_set == MASTER_SLAVE_CFG_MASTER_FORCE ||
         phy->master_slave_set == MASTER_SLAVE_CFG_MASTER_PREFERRED;
}

int advertise(phy_device* phy, u32 reg, Layout layout, u16 other_mask = 0, bool other = false) {
  return phy_modify_mmd_changed(phy, MDIO_MMD_AN, reg, all_bits(layout) | other_mask,
                                to_register(phy->advertising, layout) | (other ? other_mask : 0));
}

int advertise_single_pair(phy_device* phy) {
  const bool has_role = phy->master_slave_set > MASTER_SLAVE_CFG_UNKNOWN;
  return any_changed(
      {advertise(phy, MDIO_AN_T1_ADV_L, kPauseLayout, has_role ? MDIO_AN_T1_ADV_L_FORCE_MS : 0,
                 phy->master_slave_set >= MASTER_SLAVE_CFG_MASTER_FORCE),
       advertise(phy, MDIO_AN_T1_ADV_M, kSinglePairLayout, has_role ? MDIO_AN_T1_ADV_M_MST : 0,
                 wants_to_be_master(phy))});
}

int set_low_power(phy_device* phy, bool low) {
  const int status = read_pma(phy, MDIO_STAT1);
  if (status < 0 || !(status & MDIO_STAT1_LPOWERABLE)) return -EOPNOTSUPP;
  return phy_modify_mmd(phy, MDIO_MMD_PMAPMD, MDIO_CTRL1, MDIO_CTRL1_LPOWER,
                        low ? MDIO_CTRL1_LPOWER : 0);
}

}  // namespace

int genphy_c45_read_eee_abilities(phy_device* phydev) {
  if (!to_register(phydev->supported, kEeeLayout)) return 0;
  const int able = phy_read_mmd(phydev, MDIO_MMD_PCS, MDIO_PCS_EEE_ABLE);
  // A PHY with no such register may read as all ones.
  if (able >= 0 && able != 0xffff)
    from_register(phydev->supported_eee, kEeeLayout,
                  able & to_register(phydev->supported, kEeeLayout));
  return std::min(able, 0);
}

int genphy_c45_pma_baset1_read_abilities(phy_device* phydev) {
  return std::min(
      any_changed(
          {learn(phydev->supported, kSinglePairAbilityLayout, read_pma(phydev, MDIO_PMA_PMD_BT1)),
           learn(phydev->supported, kNegotiatesLayout, read_negotiator(phydev, MDIO_AN_T1_STAT))}),
      0);
}

int genphy_c45_pma_read_ext_abilities(phy_device* phydev) {
  const int able = learn(phydev->supported, kExtendedLayout, read_pma(phydev, MDIO_PMA_EXTABLE));
  if (able < 0) return able;
  if (able & MDIO_PMA_EXTABLE_NBT) {
    const int more = read_pma(phydev, MDIO_PMA_NG_EXTABLE);
    if (learn(phydev->supported, kMultigigabitAbilityLayout, more) < 0) return more;
  }
  return able & MDIO_PMA_EXTABLE_BT1 ? genphy_c45_pma_baset1_read_abilities(phydev) : 0;
}

int genphy_c45_pma_read_abilities(phy_device* phydev) {
  const int negotiates =
      phydev->c45_ids.mmds_present & MDIO_DEVS_AN ? read_negotiator(phydev, MDIO_STAT1) : 0;
  if (learn(phydev->supported, kNegotiatesLayout, negotiates) < 0) return negotiates;
  const int able = learn(phydev->supported, kOpticalLayout, read_pma(phydev, MDIO_STAT2));
  if (able < 0) return able;
  if (const int error =
          able & MDIO_PMA_STAT2_EXTABLE ? genphy_c45_pma_read_ext_abilities(phydev) : 0)
    return error;
  genphy_c45_read_eee_abilities(phydev);
  return 0;
}

int genphy_c45_pma_baset1_setup_master_slave(phy_device* phydev) {
  if (phydev->master_slave_set <= MASTER_SLAVE_CFG_UNKNOWN) return 0;
  return phy_modify_mmd(phydev, MDIO_MMD_PMAPMD, MDIO_PMA_PMD_BT1_CTRL,
                        MDIO_PMA_PMD_BT1_CTRL_CFG_MST,
                        wants_to_be_master(phydev) ? MDIO_PMA_PMD_BT1_CTRL_CFG_MST : 0);
}

int genphy_c45_pma_setup_forced(phy_device* phydev) {
  const Rate* rate = std::ranges::find(kRates, phydev->speed, &Rate::speed);
  if (rate == std::end(kRates) || phydev->duplex != DUPLEX_FULL) return -EINVAL;
  const bool single_pair = is_single_pair(phydev);
  const u16 type = single_pair && rate->speed == SPEED_10 ? MDIO_PMA_CTRL2_BASET1 : rate->type;
  int error =
      phy_modify_mmd(phydev, MDIO_MMD_PMAPMD, MDIO_CTRL1, MDIO_CTRL1_SPEEDSEL, rate->selection);
  if (!error) error = phy_modify_mmd(phydev, MDIO_MMD_PMAPMD, MDIO_CTRL2, kWholeType, type);
  if (!error && single_pair) error = genphy_c45_pma_baset1_setup_master_slave(phydev);
  if (!error && single_pair) {
    error =
        phy_modify_mmd(phydev, MDIO_MMD_PMAPMD, MDIO_PMA_PMD_BT1_CTRL, MDIO_PMA_PMD_BT1_CTRL_STRAP,
                       rate->speed == SPEED_1000 ? MDIO_PMA_PMD_BT1_CTRL_STRAP_B1000 : 0);
  }
  return error ? error : genphy_c45_an_disable_aneg(phydev);
}

int genphy_c45_an_config_aneg(phy_device* phydev) {
  linkmode_and(phydev->advertising, phydev->advertising, phydev->supported);
  const int eee = write_eee_advertisement(*phydev);
  if (is_single_pair(phydev)) return any_changed({eee, advertise_single_pair(phydev)});
  return any_changed({eee, advertise(phydev, MDIO_AN_ADVERTISE, kAdvertiseLayout),
                      advertise(phydev, MDIO_AN_10GBT_CTRL, kMultigigabitLayout)});
}

int genphy_c45_an_disable_aneg(phy_device* phydev) {
  return phy_clear_bits_mmd(phydev, MDIO_MMD_AN, negotiation_control(phydev),
                            MDIO_AN_CTRL1_ENABLE | MDIO_AN_CTRL1_RESTART);
}

int genphy_c45_restart_aneg(phy_device* phydev) {
  return phy_set_bits_mmd(phydev, MDIO_MMD_AN, negotiation_control(phydev),
                          MDIO_AN_CTRL1_ENABLE | MDIO_AN_CTRL1_RESTART);
}

int genphy_c45_check_and_restart_aneg(phy_device* phydev, bool restart) {
  const int control = restart ? 0 : read_negotiator(phydev, negotiation_control(phydev));
  if (control < 0) return control;
  return control & MDIO_AN_CTRL1_ENABLE ? 0 : genphy_c45_restart_aneg(phydev);
}

int genphy_c45_config_aneg(phy_device* phydev) {
  if (!phydev->autoneg) return genphy_c45_pma_setup_forced(phydev);
  const int changed = genphy_c45_an_config_aneg(phydev);
  return changed < 0 ? changed : genphy_c45_check_and_restart_aneg(phydev, changed);
}

int genphy_c45_aneg_done(phy_device* phydev) {
  const int status = read_negotiator(phydev, negotiation_status(phydev));
  return status < 0 ? status : (status & MDIO_AN_STAT1_COMPLETE) != 0;
}

int genphy_c45_read_link(phy_device* phydev) {
  const int control =
      phydev->c45_ids.mmds_present & MDIO_DEVS_AN ? read_negotiator(phydev, MDIO_CTRL1) : 0;
  if (control < 0) return control;
  // The status may still be that of the link before a restart. As in clause 22, a loss is latched.
  int status = control & MDIO_AN_CTRL1_RESTART ? 0 : read_pma(phydev, MDIO_STAT1);
  const bool loss_matters =
      (phydev->link && phy_polling_mode(phydev)) || control & MDIO_AN_CTRL1_RESTART;
  if (status >= 0 && !(status & MDIO_STAT1_LSTATUS) && !loss_matters)
    status = read_pma(phydev, MDIO_STAT1);
  if (status >= 0) phydev->link = (status & MDIO_STAT1_LSTATUS) != 0;
  return std::min(status, 0);
}

int genphy_c45_read_lpa(phy_device* phydev) {
  const int status = read_negotiator(phydev, negotiation_status(phydev));
  if (status < 0) return status;
  const bool single_pair = is_single_pair(phydev);
  const bool is_known = status & MDIO_AN_STAT1_COMPLETE;
  const int page =
      is_known ? read_negotiator(phydev, single_pair ? MDIO_AN_T1_LP_L : MDIO_AN_LPA) : 0;
  const int more =
      is_known ? read_negotiator(phydev, single_pair ? MDIO_AN_T1_LP_M : MDIO_AN_10GBT_STAT) : 0;
  if (page < 0 || more < 0) return std::min(page, more);
  unsigned long* modes = phydev->lp_advertising;
  linkmode_mod_bit(MODE(Autoneg), modes,
                   is_known && (single_pair || status & MDIO_AN_STAT1_LPABLE));
  from_register(modes, single_pair ? Layout(kPauseLayout) : kAdvertiseLayout, page);
  single_pair ? from_register(modes, kSinglePairLayout, more)
              : mii_10gbt_stat_mod_linkmode_lpa_t(modes, more);
  phydev->pause = (page & LPA_PAUSE_CAP) != 0;
  phydev->asym_pause = (page & LPA_PAUSE_ASYM) != 0;
  return 0;
}

int genphy_c45_pma_baset1_read_master_slave(phy_device* phydev) {
  const int control = read_pma(phydev, MDIO_PMA_PMD_BT1_CTRL);
  if (control < 0) return control;
  const bool is_master = control & MDIO_PMA_PMD_BT1_CTRL_CFG_MST;
  phydev->master_slave_get =
      is_master ? MASTER_SLAVE_CFG_MASTER_FORCE : MASTER_SLAVE_CFG_SLAVE_FORCE;
  phydev->master_slave_state = is_master ? MASTER_SLAVE_STATE_MASTER : MASTER_SLAVE_STATE_SLAVE;
  return 0;
}

int genphy_c45_read_pma(phy_device* phydev) {
  linkmode_zero(phydev->lp_advertising);
  const int control = read_pma(phydev, MDIO_CTRL1);
  if (control < 0) return control;
  const Rate* rate = std::ranges::find(kRates, control & MDIO_CTRL1_SPEEDSEL, &Rate::selection);
  phydev->speed = rate == std::end(kRates) ? SPEED_UNKNOWN : rate->speed;
  phydev->duplex = DUPLEX_FULL;
  return is_single_pair(phydev) ? genphy_c45_pma_baset1_read_master_slave(phydev) : 0;
}

int genphy_c45_read_mdix(phy_device* phydev) {
  if (phydev->speed != SPEED_10000) return 0;
  const int swaps = read_pma(phydev, MDIO_PMA_10GBT_SWAPPOL);
  constexpr int kStraight = MDIO_PMA_10GBT_SWAPPOL_ABNX | MDIO_PMA_10GBT_SWAPPOL_CDNX;
  if (swaps >= 0)
    phydev->mdix = swaps == kStraight ? ETH_TP_MDI : swaps ? ETH_TP_MDI_INVALID : ETH_TP_MDI_X;
  return std::min(swaps, 0);
}

int genphy_c45_baset1_read_status(phy_device* phydev) {
  const int low = read_negotiator(phydev, MDIO_AN_T1_ADV_L);
  const int middle = low < 0 ? low : read_negotiator(phydev, MDIO_AN_T1_ADV_M);
  if (middle < 0) return middle;
  const int master = low & MDIO_AN_T1_ADV_L_FORCE_MS ? MASTER_SLAVE_CFG_MASTER_FORCE
                                                     : MASTER_SLAVE_CFG_MASTER_PREFERRED;
  // Each of the slave's settings follows the master's.
  phydev->master_slave_get = master + !(middle & MDIO_AN_T1_ADV_M_MST);
  phydev->master_slave_state = MASTER_SLAVE_STATE_UNKNOWN;
  return 0;
}

int genphy_c45_read_status(phy_device* phydev) {
  if (const int error = genphy_c45_read_link(phydev)) return error;
  forget_mode(*phydev);
  if (!phydev->autoneg) return genphy_c45_read_pma(phydev);
  int error = genphy_c45_read_lpa(phydev);
  if (!error && is_single_pair(phydev)) error = genphy_c45_baset1_read_status(phydev);
  if (!error) phy_resolve_aneg_linkmode(phydev);
  return error;
}

int genphy_c45_loopback(phy_device* phydev, bool enable) {
  return phy_modify_mmd(phydev, MDIO_MMD_PCS, MDIO_CTRL1, MDIO_PCS_CTRL1_LOOPBACK,
                        enable ? MDIO_PCS_CTRL1_LOOPBACK : 0);
}

int genphy_c45_pma_suspend(phy_device* phydev) { return set_low_power(phydev, true); }
int genphy_c45_pma_resume(phy_device* phydev) { return set_low_power(phydev, false); }

}  // namespace drydock
