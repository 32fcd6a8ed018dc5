/*
 * The operations of a PHY that has only standard registers, and their parts, from which a driver
 * builds its own. linux/phy.h includes this. Each gives 0 or a negative errno, unless it says more.
 */
#pragma once

#include "linux/phy.h"

API_BEGIN
/* Clause 22. */
int genphy_read_abilities(struct phy_device *phydev);
int genphy_soft_reset(struct phy_device *phydev);
int genphy_setup_forced(struct phy_device *phydev);
int genphy_restart_aneg(struct phy_device *phydev);
/* Also restarts a negotiation that is off or isolated. */
int genphy_check_and_restart_aneg(struct phy_device *phydev, bool restart);
int __genphy_config_aneg(struct phy_device *phydev, bool changed);
int genphy_config_aneg(struct phy_device *phydev);
int genphy_aneg_done(struct phy_device *phydev); /* Positive if it is. */
int genphy_update_link(struct phy_device *phydev);
int genphy_read_lpa(struct phy_device *phydev);
int genphy_read_master_slave(struct phy_device *phydev);
int genphy_read_status_fixed(struct phy_device *phydev);
int genphy_read_status(struct phy_device *phydev);
int genphy_suspend(struct phy_device *phydev);
int genphy_resume(struct phy_device *phydev);
int genphy_loopback(struct phy_device *phydev, bool enable);
irqreturn_t genphy_handle_interrupt_no_ack(struct phy_device *phydev);
/* For a PHY whose interrupt cannot be masked. */
static inline int genphy_no_config_intr(struct phy_device *phydev) { return 0; }

/* For a PHY whose registers 13 and 14 are something else, and must not be touched. */
static inline int genphy_read_mmd_unsupported(struct phy_device *phydev, int mmd, u16 reg)
{
	return -EOPNOTSUPP;
}
static inline int genphy_write_mmd_unsupported(struct phy_device *phydev, int mmd, u16 reg,
					       u16 value)
{
	return -EOPNOTSUPP;
}

/* From what both ends advertise: the best mode and the pause bits, or only the latter. */
void phy_resolve_aneg_linkmode(struct phy_device *phydev);
void phy_resolve_aneg_pause(struct phy_device *phydev);

/* Clause 37, for 1000BASE-X. */
int genphy_c37_config_aneg(struct phy_device *phydev);
int genphy_c37_read_status(struct phy_device *phydev, bool *changed);

/* Clause 45, including single-pair (BASE-T1) PHYs. */
int genphy_c45_pma_read_abilities(struct phy_device *phydev);
int genphy_c45_pma_read_ext_abilities(struct phy_device *phydev);
int genphy_c45_pma_baset1_read_abilities(struct phy_device *phydev);
int genphy_c45_read_eee_abilities(struct phy_device *phydev);
int genphy_c45_pma_setup_forced(struct phy_device *phydev);
int genphy_c45_pma_baset1_setup_master_slave(struct phy_device *phydev);
int genphy_c45_an_config_aneg(struct phy_device *phydev); /* 1 if that changed anything. */
int genphy_c45_an_disable_aneg(struct phy_device *phydev);
int genphy_c45_restart_aneg(struct phy_device *phydev);
int genphy_c45_check_and_restart_aneg(struct phy_device *phydev, bool restart);
int genphy_c45_config_aneg(struct phy_device *phydev);
int genphy_c45_aneg_done(struct phy_device *phydev); /* Positive if it is. */
int genphy_c45_read_link(struct phy_device *phydev);
int genphy_c45_read_lpa(struct phy_device *phydev);
int genphy_c45_read_pma(struct phy_device *phydev);
int genphy_c45_read_mdix(struct phy_device *phydev);
int genphy_c45_pma_baset1_read_master_slave(struct phy_device *phydev);
int genphy_c45_baset1_read_status(struct phy_device *phydev);
int genphy_c45_read_status(struct phy_device *phydev);
int genphy_c45_loopback(struct phy_device *phydev, bool enable);
int genphy_c45_pma_suspend(struct phy_device *phydev);
int genphy_c45_pma_resume(struct phy_device *phydev);
int genphy_c45_ethtool_get_eee(struct phy_device *phydev, struct ethtool_keee *eee);
int genphy_c45_ethtool_set_eee(struct phy_device *phydev, struct ethtool_keee *eee);
/* Fills c45_ids for a PHY that was found by clause 22. */
int phy_get_c45_ids(struct phy_device *phydev);

/* For a 10G PHY that has nothing to negotiate. */
static inline int gen10g_config_aneg(struct phy_device *phydev) { return 0; }

/* For a driver's `features`. */
extern const __ETHTOOL_DECLARE_LINK_MODE_MASK(phy_basic_features);
extern const __ETHTOOL_DECLARE_LINK_MODE_MASK(phy_basic_t1_features);
extern const __ETHTOOL_DECLARE_LINK_MODE_MASK(phy_basic_t1s_p2mp_features);
extern const __ETHTOOL_DECLARE_LINK_MODE_MASK(phy_gbit_features);
extern const __ETHTOOL_DECLARE_LINK_MODE_MASK(phy_gbit_fibre_features);
extern const __ETHTOOL_DECLARE_LINK_MODE_MASK(phy_10gbit_features);
extern const int phy_basic_ports_array[3];
/* The modes in which clause 45's first EEE register can offer EEE. */
extern const __ETHTOOL_DECLARE_LINK_MODE_MASK(phy_eee_cap1_features);
API_END

#define PHY_BASIC_FEATURES	    phy_basic_features
#define PHY_BASIC_T1_FEATURES	    phy_basic_t1_features
#define PHY_BASIC_T1S_P2MP_FEATURES phy_basic_t1s_p2mp_features
#define PHY_GBIT_FEATURES	    phy_gbit_features
#define PHY_GBIT_FIBRE_FEATURES	    phy_gbit_fibre_features
#define PHY_10GBIT_FEATURES	    phy_10gbit_features
#define PHY_EEE_CAP1_FEATURES	    phy_eee_cap1_features
