// Sockets, through a driver and the wire to the built-in station.
#include "net/inet/snmp.h"
#include "net/socket/raw.h"
#include "net/socket/udp.h"
#include "tests/support/host.h"
#include "tests/support/traffic.h"
#include "tools/drydock/wire/network.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

void with_station(const Boot& boot, const Impairments& faults, const std::function<void()>& body) {
  on_board(boot, [&] {
    Network network({.impairments = faults}, 1);
    ASSERT_EQ(network.start(), "");
    {
      const RtnlLock lock;
      add_address(*__dev_get_by_name(&init_net, "eth0"), kDefaultIp6, 64);
    }
    body();
  });
}

void expect_echo(size_t size) {
  for (const IpAddress& station : {kStationIp, kStationIp6}) {
    TcpSocket socket;
    ASSERT_EQ(socket.connect({station, 7}), 0);
    const Frame data = noise(size);
    EXPECT_TRUE(send_and_collect(socket, data) == data) << station.text();
  }
}

TEST(Station, EchoesTcpWithNoRetransmission) {
  with_station({}, {}, [] {
    expect_echo(2'000'000);
    EXPECT_EQ(snmp.tcp.retransmitted, 0);
  });
}

TEST(Station, TcpSurvivesEveryFaultOfTheWire) {
  with_station(
      {}, {.loss = 0.03, .reorder = 0.03, .duplicate = 0.02, .corrupt = 0.01, .delay = 2ms}, [] {
        expect_echo(1'000'000);
        EXPECT_GT(snmp.tcp.retransmitted, 0);
      });
}

TEST(Station, RefusesSinksAndGenerates) {
  with_station({}, {}, [] {
    EXPECT_EQ(TcpSocket().connect({kStationIp, 80}), -ECONNREFUSED);
    EXPECT_EQ(TcpSocket().connect({address("203.0.113.1"), 80}), -ENETUNREACH);
    TcpSocket sink;
    ASSERT_EQ(sink.connect({kStationIp, 9}), 0);
    EXPECT_EQ(send_and_collect(sink, noise(500'000)), Frame());
    TcpSocket source;
    ASSERT_EQ(source.connect({kStationIp, 19}), 0);
    Frame start(3);
    EXPECT_EQ(source.receive(start), 3);
    EXPECT_EQ(start, (Frame{' ', '!', '"'}));
  });
}

TEST(Station, EchoesUdpAndAFragmentedPing) {
  with_station({}, {}, [] {
    Frame reply(10'000);
    for (const IpAddress& station : {kStationIp, kStationIp6}) {
      UdpSocket socket;
      Endpoint from;
      EXPECT_EQ(socket.send({station, 7}, noise(99)), 0);
      ASSERT_EQ(socket.receive(reply, &from, HZ), 99);
      EXPECT_EQ(Frame(reply.begin(), reply.begin() + 99), noise(99));
      EXPECT_EQ(from, (Endpoint{station, 7}));
    }
    RawSocket socket(true, IPPROTO_ICMP);
    const Frame request = ip_payload(echo_request(1, 5000));
    const Endpoint station{kStationIp};
    socket.send(request, &station);
    ASSERT_EQ(socket.receive(reply, nullptr, HZ), 20 + request.size());
    EXPECT_EQ(internet_checksum(Frame(&reply[20], &reply[20 + request.size()])), 0);
    EXPECT_TRUE(std::equal(request.begin() + 4, request.end(), &reply[24]));
  });
}

using MainlineStation = MainlineTest;

TEST_F(MainlineStation, TcpUsesTheOffloadsOfFec) {
  const fs::path folder = "drivers/net/ethernet/freescale";
  Boot boot;
  boot.options.modules = {build_mainline("fec", {folder / "fec_main.c", folder / "fec_ptp.c"})};
  // The driver's TSO path really lacks these barriers (docs/findings.md).
  boot.findings = {"dma-barrier", "dma-barrier"};
  with_station(boot, {.loss = 0.005}, [] {
    expect_echo(1'000'000);
    const uint64_t before = snmp.ip.out_requests;
    TcpSocket sink;
    ASSERT_EQ(sink.connect({kStationIp, 9}), 0);
    send_and_collect(sink, noise(1'448'000));
    EXPECT_LT(snmp.ip.out_requests - before, 900) << "a thousand segments took no fewer packets";
  });
}

}  // namespace
}  // namespace drydock::test
