/* Ethernet's sizes, protocol numbers and header. */
#pragma once

#include "linux/types.h"

#define ETH_ALEN      6
#define ETH_TLEN      2
#define ETH_HLEN      14
#define ETH_FCS_LEN   4
#define ETH_ZLEN      60   /* The shortest frame, without its FCS. */
#define ETH_DATA_LEN  1500 /* The longest payload. */
#define ETH_FRAME_LEN 1514 /* The longest frame, without its FCS. */
#define ETH_MIN_MTU   68
#define ETH_MAX_MTU   0xffffU

#define ETH_P_IP       0x0800
#define ETH_P_ARP      0x0806
#define ETH_P_8021Q    0x8100
#define ETH_P_IPV6     0x86dd
#define ETH_P_PAUSE    0x8808
#define ETH_P_PPP_DISC 0x8863
#define ETH_P_PPP_SES  0x8864
#define ETH_P_8021AD   0x88a8
#define ETH_P_LLDP     0x88cc
#define ETH_P_1588     0x88f7

/* Below this the field is a length, so these numbers are free for other uses. */
#define ETH_P_802_3_MIN 0x0600
#define ETH_P_802_3	0x0001
#define ETH_P_ALL	0x0003
#define ETH_P_802_2	0x0004

API_BEGIN
struct ethhdr {
	unsigned char h_dest[ETH_ALEN];
	unsigned char h_source[ETH_ALEN];
	__be16 h_proto;
} __packed;
API_END
