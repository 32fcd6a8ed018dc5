/* Network devices: what a driver registers, and how packets pass between it and the stack. */
#pragma once

#include "linux/delay.h"
#include "linux/ethtool.h"
#include "linux/if.h"
#include "linux/if_ether.h"
#include "linux/interrupt.h"
#include "linux/net_tstamp.h"
#include "linux/netlink.h"
#include "linux/prefetch.h"
#include "linux/skbuff.h"
#include "linux/u64_stats_sync.h"
#include "netdev/log.h"
#include "netdev/napi.h"

#define MAX_ADDR_LEN	     32
#define DEFAULT_TX_QUEUE_LEN 1000
#define NETDEV_ALIGN	     32

#define NET_RX_SUCCESS	 0
#define NET_RX_DROP	 1
#define NET_XMIT_SUCCESS 0
#define NET_XMIT_DROP	 1
#define NET_XMIT_CN	 2

/* addr_assign_type and name_assign_type */
#define NET_ADDR_PERM	 0
#define NET_ADDR_RANDOM	 1
#define NET_ADDR_SET	 3
#define NET_NAME_UNKNOWN 0
#define NET_NAME_ENUM	 1
#define NET_NAME_USER	 3

/* priv_flags */
#define IFF_TX_SKB_SHARING   BIT(11)
#define IFF_UNICAST_FLT	     BIT(12)
#define IFF_LIVE_ADDR_CHANGE BIT(15)
#define IFF_NO_QUEUE	     BIT(19)

API_BEGIN
struct netdev_bpf;
struct phy_device;
struct xdp_frame;

typedef enum netdev_tx {
	NETDEV_TX_OK = 0x00, /* The driver has taken the packet, whether or not it will be sent. */
	NETDEV_TX_BUSY = 0x10, /* It has not. It should have stopped the queue sooner. */
} netdev_tx_t;

#define __NETDEV_COUNTERS                                                                         \
	rx_packets, tx_packets, rx_bytes, tx_bytes, rx_errors, tx_errors, rx_dropped, tx_dropped, \
		multicast, collisions, rx_length_errors, rx_over_errors, rx_crc_errors,           \
		rx_frame_errors, rx_fifo_errors, rx_missed_errors, tx_aborted_errors,             \
		tx_carrier_errors, tx_fifo_errors, tx_heartbeat_errors, tx_window_errors,         \
		rx_compressed, tx_compressed

struct net_device_stats {
	unsigned long __NETDEV_COUNTERS;
};

struct rtnl_link_stats64 {
	u64 __NETDEV_COUNTERS;
};

/* Unless a note says otherwise, these run in a task that holds the RTNL lock. */
struct net_device_ops {
	int (*ndo_init)(struct net_device *dev);
	void (*ndo_uninit)(struct net_device *dev);
	int (*ndo_open)(struct net_device *dev);
	int (*ndo_stop)(struct net_device *dev);
	/* With soft interrupts off and the queue's lock held. */
	netdev_tx_t (*ndo_start_xmit)(struct sk_buff *skb, struct net_device *dev);
	u16 (*ndo_select_queue)(struct net_device *dev, struct sk_buff *skb,
				struct net_device *sb_dev);
	/* From a timer, when a queue has been stopped for watchdog_timeo. */
	void (*ndo_tx_timeout)(struct net_device *dev, unsigned int queue);
	/* With soft interrupts off, when the flags or the multicast list have changed. */
	void (*ndo_set_rx_mode)(struct net_device *dev);
	int (*ndo_set_mac_address)(struct net_device *dev, void *sockaddr);
	int (*ndo_validate_addr)(struct net_device *dev);
	int (*ndo_change_mtu)(struct net_device *dev, int mtu);
	int (*ndo_change_carrier)(struct net_device *dev, bool carrier);
	int (*ndo_eth_ioctl)(struct net_device *dev, struct ifreq *request, int command);
	/* In any context. With neither, dev->stats is used. */
	void (*ndo_get_stats64)(struct net_device *dev, struct rtnl_link_stats64 *stats);
	struct net_device_stats *(*ndo_get_stats)(struct net_device *dev);
	netdev_features_t (*ndo_fix_features)(struct net_device *dev, netdev_features_t features);
	int (*ndo_set_features)(struct net_device *dev, netdev_features_t features);
	/* With NETIF_F_HW_VLAN_CTAG_FILTER, as VLAN devices come and go on top of this one. */
	int (*ndo_vlan_rx_add_vid)(struct net_device *dev, __be16 type, u16 id);
	int (*ndo_vlan_rx_kill_vid)(struct net_device *dev, __be16 type, u16 id);
	int (*ndo_bpf)(struct net_device *dev, struct netdev_bpf *bpf);
	int (*ndo_xdp_xmit)(struct net_device *dev, int count, struct xdp_frame **frames,
			    u32 flags);
	int (*ndo_hwtstamp_get)(struct net_device *dev, struct kernel_hwtstamp_config *config);
	int (*ndo_hwtstamp_set)(struct net_device *dev, struct kernel_hwtstamp_config *config,
				struct netlink_ext_ack *extack);
};

struct header_ops {
	/* Pushes the link layer's header, and returns its length. */
	int (*create)(struct sk_buff *skb, struct net_device *dev, unsigned short type,
		      const void *to, const void *from, unsigned int len);
};

enum netdev_queue_state_t { __QUEUE_STATE_DRV_XOFF, __QUEUE_STATE_FROZEN = 2 };

struct netdev_queue {
	struct net_device *dev;
	unsigned long state;
	unsigned long trans_start; /* When it last sent, in jiffies. */
	spinlock_t _xmit_lock;
	struct sk_buff_head waiting; /* What came while it was stopped. */
	struct list_head wake_node;
};

struct netdev_hw_addr {
	struct list_head list;
	unsigned char addr[MAX_ADDR_LEN];
	int refcount;
};

struct netdev_hw_addr_list {
	struct list_head list;
	int count;
};

enum netdev_state_t { __LINK_STATE_START, __LINK_STATE_PRESENT, __LINK_STATE_NOCARRIER };
enum netdev_reg_state {
	NETREG_UNINITIALIZED,
	NETREG_REGISTERED,
	NETREG_UNREGISTERING,
	NETREG_UNREGISTERED,
	NETREG_RELEASED
};

struct rtnl_link_ops;
enum netdev_stat_type { NETDEV_PCPU_STAT_NONE, NETDEV_PCPU_STAT_LSTATS };
enum {
	IF_PORT_UNKNOWN,
	IF_PORT_10BASE2,
	IF_PORT_10BASET,
	IF_PORT_AUI,
	IF_PORT_100BASET,
	IF_PORT_100BASETX,
	IF_PORT_100BASEFX
};

struct pcpu_sw_netstats {
	u64_stats_t rx_packets, rx_bytes, tx_packets, tx_bytes;
	struct u64_stats_sync syncp;
};

struct pcpu_lstats {
	u64 packets, bytes;
};

struct net_device {
	char name[IFNAMSIZ];
	int ifindex;
	unsigned long state;
	enum netdev_reg_state reg_state;
	unsigned int flags;
	unsigned long priv_flags;
	const struct net_device_ops *netdev_ops;
	const struct ethtool_ops *ethtool_ops;
	const struct header_ops *header_ops;
	const struct rtnl_link_ops *rtnl_link_ops;
	bool lltx; /* ndo_start_xmit() does its own locking. */

	netdev_features_t features;	   /* In use. */
	netdev_features_t hw_features;	   /* Those that the user may switch. */
	netdev_features_t wanted_features; /* What the user has asked for. */
	netdev_features_t vlan_features, hw_enc_features;
	u32 xdp_features;
	u16 tso_max_segs;

	unsigned int mtu, min_mtu, max_mtu;
	unsigned short type;
	unsigned short hard_header_len, needed_headroom, needed_tailroom;
	unsigned char addr_len, addr_assign_type;
	const unsigned char *dev_addr; /* Change it with eth_hw_addr_set(). */
	unsigned char dev_addr_storage[MAX_ADDR_LEN];
	unsigned char perm_addr[MAX_ADDR_LEN];
	unsigned char broadcast[MAX_ADDR_LEN];
	struct netdev_hw_addr_list mc, uc;
	spinlock_t addr_list_lock; /* For those two. It is held over ndo_set_rx_mode(). */

	struct netdev_queue *_tx;
	unsigned int num_tx_queues, real_num_tx_queues, tx_queue_len;
	unsigned int num_rx_queues, real_num_rx_queues;
	int watchdog_timeo;
	struct timer_list watchdog_timer;
	struct list_head napi_list;

	struct net_device_stats stats;
	int pcpu_stat_type;
	struct pcpu_lstats lstats;
	struct pcpu_sw_netstats __percpu *tstats;	/* The driver's to allocate. */
	unsigned long core_rx_dropped, core_tx_dropped; /* By the stack, not the driver. */
	struct phy_device *phydev;
	unsigned long base_addr, mem_start, mem_end;
	int irq;
	unsigned char if_port, dma;
	unsigned short dev_id, dev_port;

	int refcnt;
	bool needs_free_netdev; /* Unregistering frees it. */
	void (*priv_destructor)(struct net_device *dev);
	struct list_head dev_list;
	struct device dev;
} ____cacheline_aligned;

/* There is one network namespace. */
struct net {
	struct list_head dev_base_head;
};
extern struct net init_net;
#define dev_net(dev)		  (&init_net)
#define for_each_netdev(net, dev) list_for_each_entry(dev, &(net)->dev_base_head, dev_list)

#define to_net_dev(device)	       container_of(device, struct net_device, dev)
#define SET_NETDEV_DEV(netdev, device) ((netdev)->dev.parent = (device))

/* A device followed by @priv_size zeroed bytes for the driver. A %d in @name becomes a number. */
struct net_device *alloc_netdev_mqs(int priv_size, const char *name, unsigned char name_assign_type,
				    void (*setup)(struct net_device *dev), unsigned int tx_queues,
				    unsigned int rx_queues);
#define alloc_netdev(priv_size, name, assign_type, setup) \
	alloc_netdev_mqs(priv_size, name, assign_type, setup, 1, 1)
static inline void *netdev_priv(const struct net_device *dev) { return (void *)(dev + 1); }
/* It must not be registered. */
void free_netdev(struct net_device *dev);

/* It may be opened before register_netdev() returns. Unregistering closes it. Both take the RTNL
 * lock. */
int register_netdev(struct net_device *dev);
void unregister_netdev(struct net_device *dev);
int devm_register_netdev(struct device *owner, struct net_device *dev);
/* For callers that hold the lock. */
int register_netdevice(struct net_device *dev);
void unregister_netdevice(struct net_device *dev);

/* Unregistering waits for every holder. dev_get_by_name() holds what it finds. */
void dev_hold(struct net_device *dev);
void dev_put(struct net_device *dev);
struct net_device *dev_get_by_name(struct net *net, const char *name);
struct net_device *__dev_get_by_name(struct net *net, const char *name);

/* What the user's commands come down to. They need the RTNL lock. */
int dev_open(struct net_device *dev, struct netlink_ext_ack *extack);
void dev_close(struct net_device *dev);
int dev_change_flags(struct net_device *dev, unsigned int flags, struct netlink_ext_ack *extack);
int dev_set_mtu(struct net_device *dev, int mtu);
int dev_set_mac_address(struct net_device *dev, struct sockaddr *address,
			struct netlink_ext_ack *extack);
/* Brings features into line with wanted_features, as far as the device allows. */
void netdev_update_features(struct net_device *dev);

/* Multicast addresses are counted, so each add needs a del. */
int dev_mc_add(struct net_device *dev, const unsigned char *address);
int dev_mc_del(struct net_device *dev, const unsigned char *address);
#define netif_addr_lock(dev)		     spin_lock(&(dev)->addr_list_lock)
#define netif_addr_unlock(dev)		     spin_unlock(&(dev)->addr_list_lock)
#define netif_addr_lock_bh(dev)		     spin_lock_bh(&(dev)->addr_list_lock)
#define netif_addr_unlock_bh(dev)	     spin_unlock_bh(&(dev)->addr_list_lock)
#define netdev_hw_addr_list_count(addresses) ((addresses)->count)
#define netdev_hw_addr_list_empty(addresses) (!(addresses)->count)
#define netdev_hw_addr_list_for_each(entry, addresses) \
	list_for_each_entry(entry, &(addresses)->list, list)
#define netdev_mc_count(dev)		    ((dev)->mc.count)
#define netdev_uc_count(dev)		    ((dev)->uc.count)
#define netdev_mc_empty(dev)		    (!netdev_mc_count(dev))
#define netdev_uc_empty(dev)		    (!netdev_uc_count(dev))
#define netdev_for_each_mc_addr(entry, dev) list_for_each_entry(entry, &(dev)->mc.list, list)
#define netdev_for_each_uc_addr(entry, dev) list_for_each_entry(entry, &(dev)->uc.list, list)

struct rtnl_link_stats64 *dev_get_stats(struct net_device *dev, struct rtnl_link_stats64 *stats);
static inline void dev_lstats_add(struct net_device *dev, unsigned int bytes)
{
	dev->lstats.packets++;
	dev->lstats.bytes += bytes;
}
static inline void dev_lstats_read(struct net_device *dev, u64 *packets, u64 *bytes)
{
	*packets = dev->lstats.packets;
	*bytes = dev->lstats.bytes;
}
/* Counters in dev->tstats. The allocators give zeroed ones, or NULL. */
#define netdev_alloc_pcpu_stats(type) ((type __percpu *)kzalloc(sizeof(type), GFP_KERNEL))
#define devm_netdev_alloc_pcpu_stats(dev, type) \
	((type __percpu *)devm_kzalloc(dev, sizeof(type), GFP_KERNEL))

static inline void dev_sw_netstats_rx_add(struct net_device *dev, unsigned int bytes)
{
	u64_stats_inc(&dev->tstats->rx_packets);
	u64_stats_add(&dev->tstats->rx_bytes, bytes);
}

static inline void dev_sw_netstats_tx_add(struct net_device *dev, unsigned int packets,
					  unsigned int bytes)
{
	u64_stats_add(&dev->tstats->tx_packets, packets);
	u64_stats_add(&dev->tstats->tx_bytes, bytes);
}

/* The first adds them to @stats. The second is a ready-made ndo_get_stats64(). */
void dev_fetch_sw_netstats(struct rtnl_link_stats64 *stats,
			   const struct pcpu_sw_netstats __percpu *counters);
void dev_get_tstats64(struct net_device *dev, struct rtnl_link_stats64 *stats);

/* The device's locks are the stack's own here, and need no classes. */
#define netdev_lockdep_set_classes(dev) ((void)(dev))
void netdev_stats_to_stats64(struct rtnl_link_stats64 *to, const struct net_device_stats *from);

static inline void dev_addr_set(struct net_device *dev, const u8 *address)
{
	memmove(dev->dev_addr_storage, address, dev->addr_len);
}

static inline void netif_set_tso_max_segs(struct net_device *dev, unsigned int segments)
{
	dev->tso_max_segs = segments;
}

/* From just before ndo_open() to just before ndo_stop(). */
static inline bool netif_running(const struct net_device *dev)
{
	return test_bit(__LINK_STATE_START, &dev->state);
}

/* Whether there is a link. Without one, the stack drops what it would send. Any context. */
static inline bool netif_carrier_ok(const struct net_device *dev)
{
	return !test_bit(__LINK_STATE_NOCARRIER, &dev->state);
}

static inline bool netif_oper_up(const struct net_device *dev)
{
	return netif_running(dev) && netif_carrier_ok(dev);
}

void netif_carrier_on(struct net_device *dev);
void netif_carrier_off(struct net_device *dev);

/* For suspend: detaching marks the hardware as absent and stops the queues. */
static inline bool netif_device_present(const struct net_device *dev)
{
	return test_bit(__LINK_STATE_PRESENT, &dev->state);
}

void netif_device_detach(struct net_device *dev);
void netif_device_attach(struct net_device *dev);

/* Sends a finished frame on skb->dev, and always takes it. Interrupts must be on. */
int dev_queue_xmit(struct sk_buff *skb);
u16 netdev_pick_tx(struct net_device *dev, struct sk_buff *skb, struct net_device *sb_dev);

/* Takes a received packet, after eth_type_trans(). Any context: it is processed in a soft
 * interrupt. */
int netif_rx(struct sk_buff *skb);
/* Processes it at once. For poll functions. */
int netif_receive_skb(struct sk_buff *skb);

/* A protocol. func() is given a reference to each packet of its type, or of all for ETH_P_ALL. */
struct packet_type {
	__be16 type;
	struct net_device *dev; /* NULL for every device. */
	int (*func)(struct sk_buff *skb, struct net_device *dev, struct packet_type *type,
		    struct net_device *orig_dev);
	struct list_head list;
};
void dev_add_pack(struct packet_type *type);
void dev_remove_pack(struct packet_type *type);
API_END

#include "netdev/queue.h"
