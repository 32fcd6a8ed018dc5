// The helpers of drivers that talk to their PHY themselves, without the PHY library.
#include "linux/mii.h"

#include "linux/netdevice.h"
#include "net/phy/phylib.h"

namespace drydock {
namespace {

int get(const mii_if_info* mii, int reg) { return mii->mdio_read(mii->dev, mii->phy_id, reg); }

void set(const mii_if_info* mii, int reg, int value) {
  mii->mdio_write(mii->dev, mii->phy_id, reg, value);
}

void update(const mii_if_info* mii, int reg, int mask, int bits) {
  const int old = get(mii, reg);
  if ((old & mask) != bits) set(mii, reg, (old & ~mask) | bits);
}

void describe(unsigned long* modes, int page, int gigabit) {
  mii_lpa_to_linkmode_lpa_t(modes, page);
  from_register(modes, kGigabitLayout, gigabit);
}

LinkMode best_shared(const unsigned long* ours, const unsigned long* theirs) {
  const LinkMode* best = best_shared_mode(ours, theirs);
  return best ? *best : std::end(kLinkModes)[-1];
}

}  // namespace

unsigned mii_nway_result(unsigned negotiated) {
  for (const unsigned mode : {LPA_100FULL, LPA_100BASE4, LPA_100HALF, LPA_10FULL}) {
    if (negotiated & mode) return mode;
  }
  return LPA_10HALF;
}

int mii_link_ok(mii_if_info* mii) {
  get(mii, MII_BMSR);  // Clears a latched loss.
  return (get(mii, MII_BMSR) & BMSR_LSTATUS) != 0;
}

int mii_nway_restart(mii_if_info* mii) {
  const int control = get(mii, MII_BMCR);
  if (!(control & BMCR_ANENABLE)) return -EINVAL;
  set(mii, MII_BMCR, control | BMCR_ANRESTART);
  return 0;
}

int mii_check_gmii_support(mii_if_info* mii) {
  return get(mii, MII_BMSR) & BMSR_ESTATEN &&
         get(mii, MII_ESTATUS) & (ESTATUS_1000_TFULL | ESTATUS_1000_THALF);
}

void mii_check_link(mii_if_info* mii) {
  (mii_link_ok(mii) ? netif_carrier_on : netif_carrier_off)(mii->dev);
}

unsigned mii_check_media(mii_if_info* mii, unsigned ok_to_print, unsigned init_media) {
  const bool was_up = netif_carrier_ok(mii->dev);
  mii_check_link(mii);
  const bool is_up = netif_carrier_ok(mii->dev);
  if (is_up == was_up && !init_media) return 0;
  if (!is_up || mii->force_media) {
    if (ok_to_print) netdev_info(mii->dev, "link %s\n", is_up ? "up" : "down");
    return 0;
  }
  if (init_media || !mii->advertising) mii->advertising = get(mii, MII_ADVERTISE);
  const int page = get(mii, MII_LPA);
  const int gigabit = mii->supports_gmii ? get(mii, MII_STAT1000) : 0;
  const unsigned mode = mii_nway_result(page & mii->advertising);
  const bool full = mode & ADVERTISE_FULL || gigabit & LPA_1000FULL;
  if (ok_to_print) {
    netdev_info(mii->dev, "link up, %uMbps, %s-duplex, lpa 0x%04X\n",
                gigabit & (LPA_1000FULL | LPA_1000HALF) ? 1000
                : mode & (LPA_100FULL | LPA_100HALF)    ? 100
                                                        : 10,
                full ? "full" : "half", page);
  }
  const bool changed = init_media || mii->full_duplex != full;
  mii->full_duplex = full;
  return changed;
}

void mii_ethtool_get_link_ksettings(mii_if_info* mii, ethtool_link_ksettings* settings) {
  auto& [supported, ours, theirs] = settings->link_modes;
  const int control = get(mii, MII_BMCR);
  const bool negotiates = control & BMCR_ANENABLE;
  const bool has_partner = negotiates && get(mii, MII_BMSR) & BMSR_ANEGCOMPLETE;
  const auto gigabit = [mii](int reg) { return mii->supports_gmii ? get(mii, reg) : 0; };
  describe(supported, ADVERTISE_ALL | LPA_LPACK, mii->supports_gmii ? ~0 : 0);
  describe(ours, get(mii, MII_ADVERTISE) | (negotiates ? LPA_LPACK : 0), gigabit(MII_CTRL1000));
  describe(theirs, has_partner ? get(mii, MII_LPA) : 0,
           has_partner ? gigabit(MII_STAT1000) >> kGigabitPartnerShift : 0);
  for (unsigned long* modes : {supported, ours}) {
    linkmode_set_bit(ETHTOOL_LINK_MODE_TP_BIT, modes);
    linkmode_set_bit(ETHTOOL_LINK_MODE_MII_BIT, modes);
  }
  const LinkMode forced{0,
                        control & BMCR_SPEED100    ? SPEED_100
                        : control & BMCR_SPEED1000 ? SPEED_1000
                                                   : SPEED_10,
                        control & BMCR_FULLDPLX ? DUPLEX_FULL : DUPLEX_HALF};
  const LinkMode mode = negotiates ? best_shared(ours, theirs) : forced;
  settings->base.speed = mode.speed;
  settings->base.duplex = mii->full_duplex = mode.duplex;
  settings->base.port = PORT_MII;
  settings->base.phy_address = mii->phy_id;
  settings->base.autoneg = negotiates;
}

int mii_ethtool_set_link_ksettings(mii_if_info* mii, const ethtool_link_ksettings* settings) {
  const ethtool_link_settings& base = settings->base;
  const bool has_speed = base.speed == SPEED_10 || base.speed == SPEED_100 ||
                         (base.speed == SPEED_1000 && mii->supports_gmii);
  if (!has_speed || base.duplex > DUPLEX_FULL || base.autoneg > AUTONEG_ENABLE ||
      base.port != PORT_MII || base.phy_address != mii->phy_id)
    return -EINVAL;
  if (base.autoneg == AUTONEG_DISABLE) {
    update(mii, MII_BMCR, BMCR_ANENABLE | BMCR_SPEED100 | BMCR_SPEED1000 | BMCR_FULLDPLX,
           (base.speed == SPEED_1000 ? BMCR_SPEED1000 : 0) |
               (base.speed == SPEED_100 ? BMCR_SPEED100 : 0) | (base.duplex ? BMCR_FULLDPLX : 0));
    mii->full_duplex = base.duplex;
    mii->force_media = true;
    return 0;
  }
  const int page = to_register(settings->link_modes.advertising, kAdvertiseLayout);
  const int gigabit = to_register(settings->link_modes.advertising, kGigabitLayout);
  if (!(page & ADVERTISE_ALL) && !gigabit) return -EINVAL;
  update(mii, MII_ADVERTISE, ADVERTISE_ALL | ADVERTISE_100BASE4 | page, page);
  mii->advertising = get(mii, MII_ADVERTISE);
  if (mii->supports_gmii)
    update(mii, MII_CTRL1000, ADVERTISE_1000HALF | ADVERTISE_1000FULL, gigabit);
  set(mii, MII_BMCR, get(mii, MII_BMCR) | BMCR_ANENABLE | BMCR_ANRESTART);
  mii->force_media = false;
  return 0;
}

int generic_mii_ioctl(mii_if_info* mii, mii_ioctl_data* data, int command,
                      unsigned* duplex_changed) {
  const bool was_full = mii->full_duplex;
  if (duplex_changed) *duplex_changed = 0;
  data->phy_id &= mii->phy_id_mask;
  data->reg_num &= mii->reg_num_mask;
  if (command == SIOCGMIIPHY) data->phy_id = mii->phy_id;
  if (command == SIOCGMIIPHY || command == SIOCGMIIREG) {
    data->val_out = mii->mdio_read(mii->dev, data->phy_id, data->reg_num);
    return 0;
  }
  if (command != SIOCSMIIREG) return -EOPNOTSUPP;
  if (data->phy_id == mii->phy_id && data->reg_num == MII_ADVERTISE)
    mii->advertising = data->val_in;
  if (data->phy_id == mii->phy_id && data->reg_num == MII_BMCR) {
    mii->force_media = !(data->val_in & (BMCR_RESET | BMCR_ANENABLE));
    mii->full_duplex = mii->force_media && data->val_in & BMCR_FULLDPLX;
  }
  mii->mdio_write(mii->dev, data->phy_id, data->reg_num, data->val_in);
  if (duplex_changed) *duplex_changed = was_full != mii->full_duplex;
  return 0;
}

}  // namespace drydock
