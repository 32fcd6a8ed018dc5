#include "linux/ptp_classify.h"

#include "linux/udp.h"
#include "soc/frame_layout.h"

namespace drydock {
namespace {

constexpr u8 kGeneralMessageBit = 0x08;

struct Message {
  unsigned type = PTP_CLASS_NONE;
  size_t offset = 0;
};

Message find_event_message(soc::Bytes frame) {
  if (frame.size() < soc::kEthernetHeaderSize) return {};
  const soc::FrameLayout layout(frame);
  Message found;
  if (layout.payload.type == soc::EtherType{0x88f7}) {
    found = {PTP_CLASS_L2, layout.payload.offset};
  } else if (layout.checksum_field && layout.protocol == soc::IpProtocol::kUdp &&
             soc::load_be16(&frame[layout.transport + offsetof(udphdr, dest)]) == PTP_EV_PORT) {
    found = {layout.is_ipv4() ? unsigned{PTP_CLASS_IPV4} : PTP_CLASS_IPV6,
             layout.transport + sizeof(udphdr)};
  }
  if (!found.type || found.offset + 2 > frame.size()) return {};
  if (found.type == PTP_CLASS_L2 && frame[found.offset] & kGeneralMessageBit) return {};
  found.type |= frame[found.offset + 1] & PTP_CLASS_VMASK;
  if (layout.payload.offset > soc::kEthernetHeaderSize) found.type |= PTP_CLASS_VLAN;
  return found;
}

}  // namespace

unsigned ptp_classify_raw(const sk_buff* skb) {
  return find_event_message({skb->data, skb_headlen(skb)}).type;
}

ptp_header* ptp_parse_header(sk_buff* skb, unsigned type) {
  const soc::MutableBytes frame(skb_mac_header(skb), skb->tail);
  const Message message = find_event_message(frame);
  if (!type || !message.type || message.offset + sizeof(ptp_header) > frame.size()) return nullptr;
  return reinterpret_cast<ptp_header*>(&frame[message.offset]);
}

bool ptp_msg_is_sync(sk_buff* skb, unsigned type) {
  const ptp_header* header = ptp_parse_header(skb, type);
  return header &&
         (type & PTP_CLASS_V1 ? header->control : header->tsmt & 0x0f) == PTP_MSGTYPE_SYNC;
}

}  // namespace drydock
