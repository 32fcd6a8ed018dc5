/* The operations behind the ethtool command. They run in a task that holds the RTNL lock. */
#pragma once

#include "linux/bitmap.h"
#include "linux/netlink.h"
#include "ethtool/link.h"

#define ETH_GSTRING_LEN 32

#define WAKE_PHY	 BIT(0)
#define WAKE_UCAST	 BIT(1)
#define WAKE_MCAST	 BIT(2)
#define WAKE_BCAST	 BIT(3)
#define WAKE_ARP	 BIT(4)
#define WAKE_MAGIC	 BIT(5)
#define WAKE_MAGICSECURE BIT(6)
#define WAKE_FILTER	 BIT(7)
#define SOPASS_MAX	 6

#define ETHTOOL_FWVERS_LEN  32
#define ETHTOOL_BUSINFO_LEN 32
#define ETHTOOL_GWOL	    5

/* The special values of a PHY's tunables. */
#define DOWNSHIFT_DEV_DISABLE	       0
#define DOWNSHIFT_DEV_DEFAULT_COUNT    0xff
#define ETHTOOL_PHY_FAST_LINK_DOWN_ON  0
#define ETHTOOL_PHY_FAST_LINK_DOWN_OFF 0xff
#define ETHTOOL_PHY_EDPD_DISABLE       0
#define ETHTOOL_PHY_EDPD_NO_TX	       0xfffe
#define ETHTOOL_PHY_EDPD_DFLT_TX_MSECS 0xffff

/* For supported_coalesce_params. */
#define ETHTOOL_COALESCE_RX_USECS	 BIT(0)
#define ETHTOOL_COALESCE_RX_MAX_FRAMES	 BIT(1)
#define ETHTOOL_COALESCE_TX_USECS	 BIT(4)
#define ETHTOOL_COALESCE_TX_MAX_FRAMES	 BIT(5)
#define ETHTOOL_COALESCE_USE_ADAPTIVE_RX BIT(9)
#define ETHTOOL_COALESCE_USE_ADAPTIVE_TX BIT(10)
#define ETHTOOL_COALESCE_USE_ADAPTIVE \
	(ETHTOOL_COALESCE_USE_ADAPTIVE_RX | ETHTOOL_COALESCE_USE_ADAPTIVE_TX)
#define ETHTOOL_COALESCE_USECS (ETHTOOL_COALESCE_RX_USECS | ETHTOOL_COALESCE_TX_USECS)
#define ETHTOOL_COALESCE_MAX_FRAMES \
	(ETHTOOL_COALESCE_RX_MAX_FRAMES | ETHTOOL_COALESCE_TX_MAX_FRAMES)

API_BEGIN
struct net_device;

enum ethtool_stringset { ETH_SS_TEST, ETH_SS_STATS, ETH_SS_PRIV_FLAGS };

struct ethtool_drvinfo {
	char driver[32], version[32], fw_version[ETHTOOL_FWVERS_LEN], bus_info[ETHTOOL_BUSINFO_LEN];
	u32 n_stats, eedump_len, regdump_len;
};

/* The first two are a u8, and the last a u16. */
enum phy_tunable_id { ETHTOOL_PHY_DOWNSHIFT = 1, ETHTOOL_PHY_FAST_LINK_DOWN, ETHTOOL_PHY_EDPD };

struct ethtool_tunable {
	u32 id, len;
};

struct ethtool_channels {
	u32 max_rx, max_tx, max_other, max_combined;
	u32 rx_count, tx_count, other_count, combined_count;
};

enum ethtool_phys_id_state {
	ETHTOOL_ID_INACTIVE,
	ETHTOOL_ID_ACTIVE,
	ETHTOOL_ID_ON,
	ETHTOOL_ID_OFF
};

struct ethtool_regs {
	u32 version, len;
};

struct ethtool_wolinfo {
	u32 cmd, supported, wolopts;
	u8 sopass[SOPASS_MAX];
};

struct ethtool_coalesce {
	u32 rx_coalesce_usecs, rx_max_coalesced_frames;
	u32 tx_coalesce_usecs, tx_max_coalesced_frames;
	u32 use_adaptive_rx_coalesce, use_adaptive_tx_coalesce;
};

struct kernel_ethtool_coalesce {
	u8 use_cqe_mode_tx, use_cqe_mode_rx;
};

struct ethtool_ringparam {
	u32 rx_max_pending, rx_mini_max_pending, rx_jumbo_max_pending, tx_max_pending;
	u32 rx_pending, rx_mini_pending, rx_jumbo_pending, tx_pending;
};

struct ethtool_eeprom {
	u32 magic, offset, len;
};

struct kernel_ethtool_ringparam {
	u32 rx_buf_len;
};

struct ethtool_pauseparam {
	u32 autoneg, rx_pause, tx_pause;
};

struct ethtool_stats {
	u32 n_stats;
};

struct ethtool_test {
	u32 flags, len;
};

struct kernel_ethtool_ts_info {
	u32 so_timestamping;
	int phc_index;
	u32 tx_types, rx_filters; /* A bit for each HWTSTAMP_ value. */
};

struct ethtool_keee {
	__ETHTOOL_DECLARE_LINK_MODE_MASK(supported);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(advertised);
	__ETHTOOL_DECLARE_LINK_MODE_MASK(lp_advertised);
	u32 tx_lpi_timer;
	bool tx_lpi_enabled, eee_active, eee_enabled;
};

struct ethtool_ops {
	u32 supported_coalesce_params;
	void (*get_drvinfo)(struct net_device *dev, struct ethtool_drvinfo *info);
	int (*get_regs_len)(struct net_device *dev);
	void (*get_regs)(struct net_device *dev, struct ethtool_regs *regs, void *data);
	void (*get_wol)(struct net_device *dev, struct ethtool_wolinfo *wol);
	int (*set_wol)(struct net_device *dev, struct ethtool_wolinfo *wol);
	u32 (*get_msglevel)(struct net_device *dev);
	void (*set_msglevel)(struct net_device *dev, u32 level);
	int (*nway_reset)(struct net_device *dev);
	u32 (*get_link)(struct net_device *dev);
	int (*get_eeprom_len)(struct net_device *dev);
	int (*get_eeprom)(struct net_device *dev, struct ethtool_eeprom *range, u8 *to);
	int (*set_eeprom)(struct net_device *dev, struct ethtool_eeprom *range, u8 *from);
	int (*get_link_ksettings)(struct net_device *dev, struct ethtool_link_ksettings *settings);
	int (*set_link_ksettings)(struct net_device *dev,
				  const struct ethtool_link_ksettings *settings);
	int (*get_coalesce)(struct net_device *dev, struct ethtool_coalesce *coalesce,
			    struct kernel_ethtool_coalesce *more, struct netlink_ext_ack *extack);
	int (*set_coalesce)(struct net_device *dev, struct ethtool_coalesce *coalesce,
			    struct kernel_ethtool_coalesce *more, struct netlink_ext_ack *extack);
	void (*get_ringparam)(struct net_device *dev, struct ethtool_ringparam *rings,
			      struct kernel_ethtool_ringparam *more,
			      struct netlink_ext_ack *extack);
	int (*set_ringparam)(struct net_device *dev, struct ethtool_ringparam *rings,
			     struct kernel_ethtool_ringparam *more, struct netlink_ext_ack *extack);
	void (*get_pauseparam)(struct net_device *dev, struct ethtool_pauseparam *pause);
	int (*set_pauseparam)(struct net_device *dev, struct ethtool_pauseparam *pause);
	void (*self_test)(struct net_device *dev, struct ethtool_test *test, u64 *results);
	int (*get_sset_count)(struct net_device *dev, int stringset);
	void (*get_strings)(struct net_device *dev, u32 stringset, u8 *names);
	void (*get_ethtool_stats)(struct net_device *dev, struct ethtool_stats *stats, u64 *values);
	int (*get_ts_info)(struct net_device *dev, struct kernel_ethtool_ts_info *info);
	void (*get_channels)(struct net_device *dev, struct ethtool_channels *channels);
	int (*set_channels)(struct net_device *dev, struct ethtool_channels *channels);
	int (*set_phys_id)(struct net_device *dev, enum ethtool_phys_id_state state);
	int (*get_eee)(struct net_device *dev, struct ethtool_keee *eee);
	int (*set_eee)(struct net_device *dev, struct ethtool_keee *eee);
};

/* Ready-made operations: the carrier, and software timestamps only. */
u32 ethtool_op_get_link(struct net_device *dev);
int ethtool_op_get_ts_info(struct net_device *dev, struct kernel_ethtool_ts_info *info);

/* For get_strings(): these write one name and move *@names past it. */
void ethtool_puts(u8 **names, const char *name);
__printf(2, 3) void ethtool_sprintf(u8 **names, const char *fmt, ...);
API_END
