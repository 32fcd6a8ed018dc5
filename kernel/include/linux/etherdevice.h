/* Ethernet devices and addresses. */
#pragma once

#include "linux/crc32.h"
#include "linux/netdevice.h"
#include "linux/random.h"
#include "linux/unaligned.h"

API_BEGIN
/* A device that is set up for Ethernet and will be named ethN. NULL on failure. */
struct net_device *alloc_etherdev_mqs(int priv_size, unsigned int tx_queues,
				      unsigned int rx_queues);
struct net_device *devm_alloc_etherdev_mqs(struct device *dev, int priv_size,
					   unsigned int tx_queues, unsigned int rx_queues);
#define alloc_etherdev_mq(priv_size, queues) alloc_etherdev_mqs(priv_size, queues, queues)
#define alloc_etherdev(priv_size)	     alloc_etherdev_mq(priv_size, 1)
#define devm_alloc_etherdev(dev, priv_size)  devm_alloc_etherdev_mqs(dev, priv_size, 1, 1)
void ether_setup(struct net_device *dev);

/* Pulls the Ethernet header, sets skb->dev and skb->pkt_type, and gives skb->protocol's value. */
__be16 eth_type_trans(struct sk_buff *skb, struct net_device *dev);
int eth_header(struct sk_buff *skb, struct net_device *dev, unsigned short type, const void *to,
	       const void *from, unsigned int len);

static inline struct ethhdr *eth_hdr(const struct sk_buff *skb)
{
	return (struct ethhdr *)skb_mac_header(skb);
}

static inline int eth_skb_pad(struct sk_buff *skb) { return skb_put_padto(skb, ETH_ZLEN); }

/* Ready-made ndo_validate_addr() and ndo_set_mac_address(). The second refuses a running device. */
int eth_validate_addr(struct net_device *dev);
int eth_mac_addr(struct net_device *dev, void *sockaddr);
/* Its two halves, for a driver that has work to do in between. */
int eth_prepare_mac_addr_change(struct net_device *dev, void *sockaddr);
void eth_commit_mac_addr_change(struct net_device *dev, void *sockaddr);

/* From @dev's node, as of_get_mac_address() and of_get_ethdev_address() do. */
int device_get_mac_address(struct device *dev, char *address);
int device_get_ethdev_address(struct device *dev, struct net_device *netdev);
#define eth_platform_get_mac_address(dev, address) device_get_mac_address(dev, (char *)(address))
#define platform_get_ethdev_address		   device_get_ethdev_address

static inline u64 ether_addr_to_u64(const u8 *address)
{
	return (u64)get_unaligned_be16(address) << 32 | get_unaligned_be32(address + 2);
}

static inline void u64_to_ether_addr(u64 value, u8 *address)
{
	put_unaligned_be16(value >> 32, address);
	put_unaligned_be32(value, address + 2);
}

static inline void ether_addr_copy(u8 *to, const u8 *from) { __builtin_memcpy(to, from, ETH_ALEN); }

static inline bool ether_addr_equal(const u8 *a, const u8 *b)
{
	return ether_addr_to_u64(a) == ether_addr_to_u64(b);
}

#define ether_addr_equal_64bits	   ether_addr_equal
#define ether_addr_equal_unaligned ether_addr_equal

static inline void eth_addr_add(u8 *address, long more)
{
	u64_to_ether_addr(ether_addr_to_u64(address) + more, address);
}
#define eth_addr_inc(address) eth_addr_add(address, 1)
#define eth_addr_dec(address) eth_addr_add(address, -1)

static inline bool is_zero_ether_addr(const u8 *address) { return !ether_addr_to_u64(address); }

static inline bool is_broadcast_ether_addr(const u8 *address)
{
	return ether_addr_to_u64(address) == GENMASK_ULL(47, 0);
}

static inline bool is_multicast_ether_addr(const u8 *address)
{
	return *address & 1;
} /* Or broadcast. */
static inline bool is_unicast_ether_addr(const u8 *address)
{
	return !is_multicast_ether_addr(address);
}

static inline bool is_local_ether_addr(const u8 *address) { return *address & 2; }

static inline bool is_valid_ether_addr(const u8 *address)
{
	return is_unicast_ether_addr(address) && !is_zero_ether_addr(address);
}

static inline void eth_zero_addr(u8 *address) { u64_to_ether_addr(0, address); }
static inline void eth_broadcast_addr(u8 *address) { u64_to_ether_addr(U64_MAX, address); }

/* A locally administered unicast address. */
void eth_random_addr(u8 *address);

/* These set the device's address: to this one, a random one, or @base plus @id. */
static inline void eth_hw_addr_set(struct net_device *dev, const u8 *address)
{
	memmove(dev->dev_addr_storage, address, ETH_ALEN);
}

void eth_hw_addr_random(struct net_device *dev);

static inline void eth_hw_addr_gen(struct net_device *dev, const u8 *base, unsigned int id)
{
	u64_to_ether_addr(ether_addr_to_u64(base) + id, dev->dev_addr_storage);
}
API_END
