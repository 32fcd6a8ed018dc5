// The counters of /proc/net/snmp that are kept (RFC 1213). As on Linux, `ip` counts only IPv4.
#pragma once

#include <cstdint>

namespace drydock {

struct Snmp {
  struct {
    uint64_t in_receives, in_header_errors, in_address_errors, forwarded, in_unknown_protocols,
        out_requests;
  } ip;
  struct {
    uint64_t in_messages, in_checksum_errors, in_echoes;
  } icmp;
  struct {
    uint64_t active_opens, passive_opens, in_segments, out_segments, retransmitted, in_errors,
        out_resets;
  } tcp;
  struct {
    uint64_t in_datagrams, no_ports, in_errors, out_datagrams, receive_buffer_errors;
  } udp;
};

inline Snmp snmp;

}  // namespace drydock
