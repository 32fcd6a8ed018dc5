// /proc/net/dev, route and snmp. The last has only the counters that are kept, under Linux's
// names, so it is to be read by name and not by column.
#include <fmt/core.h>

#include "fs/procfs.h"
#include "kernel/core/entries.h"
#include "net/inet/inet.h"
#include "net/inet/snmp.h"

namespace drydock {
namespace {

std::string devices_text() {
  std::string text =
      "Inter-|   Receive                                                |  Transmit\n"
      " face |bytes    packets errs drop fifo frame compressed multicast"
      "|bytes    packets errs drop fifo colls carrier compressed\n";
  const RtnlLock lock;
  for (net_device& dev : entries<&net_device::dev_list>(init_net.dev_base_head)) {
    rtnl_link_stats64 s{};
    dev_get_stats(&dev, &s);
    text +=
        fmt::format("{:>6}: {:7} {:7} {:4} {:4} {:4} {:5} {:10} {:9} ", dev.name, s.rx_bytes,
                    s.rx_packets, s.rx_errors, s.rx_dropped + s.rx_missed_errors, s.rx_fifo_errors,
                    s.rx_length_errors + s.rx_over_errors + s.rx_crc_errors + s.rx_frame_errors,
                    s.rx_compressed, s.multicast);
    text += fmt::format(
        "{:8} {:7} {:4} {:4} {:4} {:5} {:7} {:10}\n", s.tx_bytes, s.tx_packets, s.tx_errors,
        s.tx_dropped, s.tx_fifo_errors, s.collisions,
        s.tx_carrier_errors + s.tx_aborted_errors + s.tx_window_errors + s.tx_heartbeat_errors,
        s.tx_compressed);
  }
  return text;
}

std::string table(const std::string& protocol,
                  std::initializer_list<std::pair<const char*, uint64_t>> counters) {
  std::string names = protocol + ":";
  std::string values = names;
  for (const auto& [name, value] : counters) {
    names += fmt::format(" {}", name);
    values += fmt::format(" {}", value);
  }
  return names + "\n" + values + "\n";
}

std::string routes_text() {
  constexpr unsigned kUp = 0x1, kViaGateway = 0x2, kToHost = 0x4;
  std::string text =
      "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT\n";
  for (const Route& each : routes(true)) {
    if (each.dev->flags & IFF_LOOPBACK) continue;
    text +=
        fmt::format("{}\t{:08X}\t{:08X}\t{:04X}\t0\t0\t0\t{:08X}\t0\t0\t0\n", each.dev->name,
                    each.to.address.v4(), each.gateway ? each.gateway->v4() : 0,
                    kUp | (each.gateway ? kViaGateway : 0) | (each.to.prefix == 32 ? kToHost : 0),
                    each.mask.v4());
  }
  return text;
}

std::string snmp_text() {
  const auto& [ip, icmp, tcp, udp] = snmp;
  return table("Ip", {{"Forwarding", forwarding ? 1 : 2},
                      {"DefaultTTL", kDefaultHopLimit},
                      {"InReceives", ip.in_receives},
                      {"InHdrErrors", ip.in_header_errors},
                      {"InAddrErrors", ip.in_address_errors},
                      {"ForwDatagrams", ip.forwarded},
                      {"InUnknownProtos", ip.in_unknown_protocols},
                      {"OutRequests", ip.out_requests}}) +
         table("Icmp", {{"InMsgs", icmp.in_messages},
                        {"InCsumErrors", icmp.in_checksum_errors},
                        {"InEchos", icmp.in_echoes}}) +
         table("Tcp", {{"ActiveOpens", tcp.active_opens},
                       {"PassiveOpens", tcp.passive_opens},
                       {"InSegs", tcp.in_segments},
                       {"OutSegs", tcp.out_segments},
                       {"RetransSegs", tcp.retransmitted},
                       {"InErrs", tcp.in_errors},
                       {"OutRsts", tcp.out_resets}}) +
         table("Udp", {{"InDatagrams", udp.in_datagrams},
                       {"NoPorts", udp.no_ports},
                       {"InErrors", udp.in_errors},
                       {"OutDatagrams", udp.out_datagrams},
                       {"RcvbufErrors", udp.receive_buffer_errors}});
}

}  // namespace

void init_network_proc_files() {
  add_proc_file("net/dev", devices_text);
  add_proc_file("net/route", routes_text);
  add_proc_file("net/snmp", snmp_text);
}

}  // namespace drydock
