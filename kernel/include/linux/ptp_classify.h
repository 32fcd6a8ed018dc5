/* Recognising PTP messages (IEEE 1588) in Ethernet frames. */
#pragma once

#include "linux/ip.h"

#define PTP_CLASS_NONE	0x00
#define PTP_CLASS_V1	0x01
#define PTP_CLASS_V2	0x02
#define PTP_CLASS_VMASK 0x0f
#define PTP_CLASS_IPV4	0x10
#define PTP_CLASS_IPV6	0x20
#define PTP_CLASS_L4	0x30
#define PTP_CLASS_L2	0x40
#define PTP_CLASS_PMASK 0x70
#define PTP_CLASS_VLAN	0x80

#define PTP_CLASS_V1_IPV4 (PTP_CLASS_V1 | PTP_CLASS_IPV4)
#define PTP_CLASS_V2_IPV4 (PTP_CLASS_V2 | PTP_CLASS_IPV4)
#define PTP_CLASS_V2_IPV6 (PTP_CLASS_V2 | PTP_CLASS_IPV6)
#define PTP_CLASS_V2_L2	  (PTP_CLASS_V2 | PTP_CLASS_L2)

/* Where things are in a frame that has no tag, and in a message. */
#define IPV4_HLEN(frame)    (4 * ((frame)[14] & 0xf))
#define UDP_HLEN	    8
#define OFF_PTP_SOURCE_UUID 22
#define OFF_PTP_SEQUENCE_ID 30

#define PTP_EV_PORT	 319
#define PTP_MSGTYPE_SYNC 0

API_BEGIN
struct port_identity {
	u8 clock_identity[8];
	__be16 port_number;
} __packed;

struct ptp_header {
	u8 tsmt;
	u8 ver;
	__be16 message_length;
	u8 domain_number;
	u8 reserved1;
	u8 flag_field[2];
	__be64 correction;
	__be32 reserved2;
	struct port_identity source_port_identity;
	__be16 sequence_id;
	u8 control;
	u8 log_message_interval;
} __packed;

/* The class of an event message, or PTP_CLASS_NONE. skb->data must be at the Ethernet header. */
unsigned int ptp_classify_raw(const struct sk_buff *skb);
/* NULL if it is cut short. */
struct ptp_header *ptp_parse_header(struct sk_buff *skb, unsigned int type);
static inline u8 ptp_get_msgtype(const struct ptp_header *header, unsigned int type)
{
	return type & PTP_CLASS_V1 ? header->control : header->tsmt & 0xf;
}

bool ptp_msg_is_sync(struct sk_buff *skb, unsigned int type);
API_END
