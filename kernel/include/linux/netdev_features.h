/* The work that a network device can take off the stack. */
#pragma once

#include "linux/bits.h"

API_BEGIN
typedef u64 netdev_features_t;
API_END

#define NETIF_F_SG	  BIT_ULL(0) /* Sends buffers that have fragments. */
#define NETIF_F_IP_CSUM	  BIT_ULL(1) /* Fills in TCP and UDP checksums over IPv4. */
#define NETIF_F_HW_CSUM	  BIT_ULL(3) /* Fills in any checksum, from csum_start and csum_offset. */
#define NETIF_F_IPV6_CSUM BIT_ULL(4)
#define NETIF_F_HIGHDMA	  BIT_ULL(5)
#define NETIF_F_FRAGLIST  BIT_ULL(6)
#define NETIF_F_HW_VLAN_CTAG_TX	    BIT_ULL(7)
#define NETIF_F_HW_VLAN_CTAG_RX	    BIT_ULL(8)
#define NETIF_F_HW_VLAN_CTAG_FILTER BIT_ULL(9)
#define NETIF_F_VLAN_CHALLENGED	    BIT_ULL(10) /* Cannot carry VLANs. */
#define NETIF_F_GSO		    BIT_ULL(11)
#define NETIF_F_GRO		    BIT_ULL(14)
#define NETIF_F_TSO		    BIT_ULL(16) /* Cuts a long TCP packet into segments. */
#define NETIF_F_TSO_ECN		    BIT_ULL(18)
#define NETIF_F_TSO6		    BIT_ULL(20)
#define NETIF_F_RXCSUM		    BIT_ULL(40) /* Checks the checksums of what it receives. */
#define NETIF_F_LOOPBACK	    BIT_ULL(42)

#define NETIF_F_CSUM_MASK (NETIF_F_IP_CSUM | NETIF_F_IPV6_CSUM | NETIF_F_HW_CSUM)
#define NETIF_F_ALL_TSO	  (NETIF_F_TSO | NETIF_F_TSO6)
/* Also SCTP, UDP and lists of packets; and the six kinds of tunnel. The stack makes none of them.
 */
#define NETIF_F_GSO_SOFTWARE  (NETIF_F_ALL_TSO | BIT_ULL(30) | BIT_ULL(33) | BIT_ULL(34))
#define NETIF_F_GSO_ENCAP_ALL GENMASK_ULL(27, 22)
