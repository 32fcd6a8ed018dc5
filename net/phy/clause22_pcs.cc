// The helpers of a PCS that has clause 22's registers.
#include "linux/phylink.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

void decode_fibre(phylink_link_state& state, u16 lpa, bool negotiates) {
  const bool is_faster = state.interface == PHY_INTERFACE_MODE_2500BASEX;
  const unsigned mode = is_faster ? MODE(2500baseX_Full) : MODE(1000baseX_Full);
  state.speed = is_faster ? SPEED_2500 : SPEED_1000;
  state.duplex = DUPLEX_FULL;
  state.pause |= negotiates ? 0 : MLO_PAUSE_TXRX_MASK;
  if (!negotiates) return;
  mii_lpa_mod_linkmode_x(state.lp_advertising, lpa, mode);
  state.link =
      linkmode_test_bit(mode, state.advertising) && linkmode_test_bit(mode, state.lp_advertising);
  bool tx = false;
  bool rx = false;
  linkmode_resolve_pause(state.advertising, state.lp_advertising, &tx, &rx);
  state.pause |= (tx ? MLO_PAUSE_TX : 0) | (rx ? MLO_PAUSE_RX : 0);
}

void decode_sgmii(phylink_link_state& state, u16 word) {
  const u16 rate = word & LPA_SGMII_SPD_MASK;
  state.link = word & LPA_SGMII_LINK && rate != LPA_SGMII_SPD_MASK;
  if (!state.link) return;
  state.speed = rate == LPA_SGMII_1000 ? SPEED_1000 : rate == LPA_SGMII_100 ? SPEED_100 : SPEED_10;
  state.duplex = word & LPA_SGMII_FULL_DUPLEX ? DUPLEX_FULL : DUPLEX_HALF;
}

bool is_sgmii(phy_interface_t interface) {
  return interface == PHY_INTERFACE_MODE_SGMII || interface == PHY_INTERFACE_MODE_QSGMII;
}

}  // namespace

void phylink_mii_c22_pcs_decode_state(phylink_link_state* state, u16 bmsr, u16 lpa) {
  const bool negotiates = linkmode_test_bit(MODE(Autoneg), state->advertising);
  state->link = (bmsr & BMSR_LSTATUS) != 0;
  state->an_complete = (bmsr & BMSR_ANEGCOMPLETE) != 0;
  if (!state->link) return;
  if (phy_interface_mode_is_8023z(state->interface)) {
    decode_fibre(*state, lpa, negotiates);
  } else if (!is_sgmii(state->interface)) {
    state->link = false;
  } else if (negotiates) {
    decode_sgmii(*state, lpa);
  }
}

void phylink_mii_c22_pcs_get_state(mdio_device* pcs, phylink_link_state* state) {
  const int status = mdiodev_read(pcs, MII_BMSR);
  const int page = mdiodev_read(pcs, MII_LPA);
  phylink_mii_c22_pcs_decode_state(state, status < 0 || page < 0 ? 0 : status, page);
}

int phylink_mii_c22_pcs_encode_advertisement(phy_interface_t interface,
                                             const unsigned long* advertising) {
  if (is_sgmii(interface)) return ADVERTISE_SGMII;
  if (!phy_interface_mode_is_8023z(interface)) return -EINVAL;
  return ADVERTISE_1000XFULL | linkmode_adv_to_mii_adv_x(advertising, MODE(1000baseX_Full));
}

int phylink_mii_c22_pcs_config(mdio_device* pcs, phy_interface_t interface,
                               const unsigned long* advertising, unsigned neg_mode) {
  const int page = phylink_mii_c22_pcs_encode_advertisement(interface, advertising);
  const int changed = page < 0 ? 0 : mdiodev_modify_changed(pcs, MII_ADVERTISE, U16_MAX, page);
  return any_changed(
      {changed, mdiodev_modify(pcs, MII_BMCR, BMCR_ANENABLE | BMCR_ISOLATE,
                               neg_mode == PHYLINK_PCS_NEG_INBAND_ENABLED ? BMCR_ANENABLE : 0)});
}

void phylink_mii_c22_pcs_an_restart(mdio_device* pcs) {
  mdiodev_modify(pcs, MII_BMCR, 0, BMCR_ANRESTART);
}

}  // namespace drydock
