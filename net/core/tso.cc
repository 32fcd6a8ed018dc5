#include "net/tso.h"

#include "linux/unaligned.h"

namespace drydock {
namespace {

constexpr int kIpv6PayloadLengthOffset = 4;

// Steps over fragments until there is payload, or none is left.
void find_payload(const sk_buff& skb, tso_t& tso) {
  while (!tso.size && tso.next_frag_idx < skb_shinfo(&skb)->nr_frags) {
    const skb_frag_t& fragment = skb_shinfo(&skb)->frags[tso.next_frag_idx++];
    tso.data = skb_frag_address(&fragment);
    tso.size = static_cast<int>(fragment.len);
  }
}

}  // namespace

int tso_start(sk_buff* skb, tso_t* tso) {
  const int headers = skb_tcp_all_headers(skb);
  *tso = {.size = static_cast<int>(skb_headlen(skb)) - headers,
          .data = skb->data + headers,
          .ip_id = be16_to_cpu(ip_hdr(skb)->id),
          .tlen = static_cast<u8>(tcp_hdrlen(skb)),
          .ipv6 = ip_hdr(skb)->version == 6,
          .tcp_seq = be32_to_cpu(tcp_hdr(skb)->seq)};
  find_payload(*skb, *tso);
  return headers;
}

void tso_build_hdr(const sk_buff* skb, char* header, tso_t* tso, int size, bool is_last) {
  const int network = skb_network_offset(skb);
  const int transport = skb_transport_offset(skb);
  std::memcpy(header, skb->data, transport + tso->tlen);
  if (tso->ipv6) {
    put_unaligned_be16(tso->tlen + size, header + network + kIpv6PayloadLengthOffset);
  } else {
    auto& ip = *reinterpret_cast<iphdr*>(header + network);
    ip.tot_len = cpu_to_be16(transport - network + tso->tlen + size);
    ip.id = cpu_to_be16(tso->ip_id++);
  }
  auto& tcp = *reinterpret_cast<tcphdr*>(header + transport);
  tcp.seq = cpu_to_be32(tso->tcp_seq);
  if (!is_last) tcp.psh = tcp.fin = tcp.rst = false;
}

void tso_build_data(const sk_buff* skb, tso_t* tso, int size) {
  tso->data = static_cast<char*>(tso->data) + size;
  tso->size -= size;
  tso->tcp_seq += size;
  find_payload(*skb, *tso);
}

}  // namespace drydock
