// The shell's network commands, kernel sockets, and a script in a replay.
#include "tests/support/host.h"
#include "tools/testing/frames.h"

namespace drydock::test {
namespace {

class NetworkCommands : public testing::Test {
 protected:
  std::string run(const std::string& script, const Arguments& options = {}, int status = 0) {
    const ProcessResult result =
        work.drydock(Arguments{"run", "-c", "set -e; " + script} + options);
    EXPECT_EQ(result.status, status) << result.errors;
    return result.output + result.errors;
  }

  Workspace work;
};

TEST_F(NetworkCommands, PingTheStationAndRecordTheWire) {
  EXPECT_TRUE(
      contains(run("ping -c 3 192.0.2.1", {"--pcap", "wire.pcap"}), "3 packets received, 0%"));
  EXPECT_EQ(parse_pcap(read_file(work / "wire.pcap")).size(), 2 + 6);
  run("ip addr add 2001:db8::2/64 dev eth0; ping -c 1 2001:db8::1; ping -c 1 -s 9000 localhost");
  EXPECT_TRUE(contains(run("ping -c 1 192.0.2.1", {"--loss", "100%"}, 1), "100% packet loss"));
  EXPECT_TRUE(contains(run("true", {"--loss", "101"}, 2), "--loss 101"));
}

TEST_F(NetworkCommands, NcMovesAFileThroughTheStationOrLoopback) {
  work.write("data", read_file(data_folder() / "default.dtb") + std::string(900'000, 'x'));
  run("nc 192.0.2.1 7 < data > copy; cmp data copy", {"--loss", "1", "data"});
  run("nc -l -p 80 < data & sleep 0.1; true | nc localhost 80 > copy; cmp data copy", {"data"});
  EXPECT_TRUE(contains(run("echo hello | nc -u -w 1 192.0.2.1 7"), "hello"));
  EXPECT_TRUE(contains(run("nc 192.0.2.1 80", {}, 1), "Connection refused"));
}

TEST_F(NetworkCommands, ProcCountsFramesAndDatagrams) {
  const std::string text = run("ping -c 3 192.0.2.1; cat /proc/net/dev /proc/net/snmp");
  EXPECT_TRUE(contains(text, "       4    0    0"));  // With the ARP exchange.
  EXPECT_TRUE(contains(text, "\nIcmp: 3 0 0\n"));
}

TEST_F(NetworkCommands, IpAddsALinkOfADriversKind) {
  work.write_module("plain.c", R"(#include <linux/etherdevice.h>
    #include <net/rtnetlink.h>
    static const struct net_device_ops ops;
    static void setup(struct net_device *dev) { ether_setup(dev); dev->netdev_ops = &ops; dev->needs_free_netdev = true; }
    static struct rtnl_link_ops kind = {.kind = "plain", .setup = setup};
    static int start(void) { return rtnl_link_register(&kind); }
    module_init(start);)");
  EXPECT_TRUE(contains(run("ip link add mine type plain; ip link", {"-m", "plain.c"}), "mine:"));
  EXPECT_TRUE(contains(run("ip link add mine type plain", {}, 1), "not supported"));
}

TEST_F(NetworkCommands, IpAndEthtoolShowAndChangeTheDevice) {
  const std::string text =
      run("ip link set eth0 mtu 1400 promisc on; ip route add default via 192.0.2.1; "
          "ip link add link eth0 name eth0.5 type vlan id 5; ethtool -K eth0 rx off; "
          "ip a; ip r; ethtool eth0; ethtool -k eth0");
  for (const char* part :
       {"PROMISC,UP,LOWER_UP> mtu 1400", "inet 192.0.2.2/24",
        "eth0.5:", "default via 192.0.2.1 dev eth0", "Speed: 100Mb/s", "rx-checksumming: off"}) {
    EXPECT_TRUE(contains(text, part));
  }
  EXPECT_TRUE(contains(run("ip addr del 192.0.2.2/24 dev eth0; ping -c 1 192.0.2.1", {}, 1),
                       "unreachable"));
}

TEST_F(NetworkCommands, EthtoolNamesTheDriverAndChangesTheLink) {
  const std::string text = run(
      "ethtool -i eth0; ethtool -s eth0 speed 10 duplex half autoneg off; sleep 5; ethtool eth0; "
      "ping -c 1 192.0.2.1; ethtool -s eth0 autoneg on; ethtool -r eth0; sleep 5; ping -c 1 "
      "192.0.2.1");
  EXPECT_TRUE(contains(text, "driver: enet\nbus-info: 20b4000.ethernet\n"));
  EXPECT_TRUE(contains(text, "Speed: 10Mb/s\n\tDuplex: Half\n\tAuto-negotiation: off"));
  EXPECT_TRUE(contains(run("ethtool -s eth0 duplex some", {}, 1), "'some' is not supported"));
}

TEST_F(NetworkCommands, EthtoolReachesCoalescingAndTheDevicesCounters) {
  work.write_module("counting.c", R"(#include <linux/etherdevice.h>
    static struct ethtool_coalesce kept = {.tx_coalesce_usecs = 9};
    static int get(struct net_device *dev, struct ethtool_coalesce *c, struct kernel_ethtool_coalesce *k,
                   struct netlink_ext_ack *e) { *c = kept; return 0; }
    static int set(struct net_device *dev, struct ethtool_coalesce *c, struct kernel_ethtool_coalesce *k,
                   struct netlink_ext_ack *e) { kept = *c; return 0; }
    static int count(struct net_device *dev, int set) { return 1; }
    static void names(struct net_device *dev, u32 set, u8 *to) { ethtool_puts(&to, "overruns"); }
    static void values(struct net_device *dev, struct ethtool_stats *s, u64 *to) { *to = 7; }
    static int start(void) {
      static const struct ethtool_ops ops = {.get_coalesce = get, .set_coalesce = set,
        .get_sset_count = count, .get_strings = names, .get_ethtool_stats = values};

      __dev_get_by_name(&init_net, "eth0")->ethtool_ops = &ops;
      return 0;
    }
    module_init(start);)");
  const std::string text =
      run("insmod counting.ko; ethtool -C eth0 rx-frames 5; ethtool -c eth0; ethtool -S eth0",
          {"counting.c"});
  EXPECT_TRUE(contains(text, "rx-usecs: 0\nrx-frames: 5\ntx-usecs: 9\n"));
  EXPECT_TRUE(contains(text, "NIC statistics:\n     overruns: 7\n"));
}

TEST_F(NetworkCommands, SysctlTurnsForwardingOn) {
  const std::string text =
      run("sysctl net.ipv4.ip_forward; sysctl -w net.ipv4.ip_forward=1; cat /proc/net/snmp");
  EXPECT_TRUE(text.starts_with("net.ipv4.ip_forward = 0\nnet.ipv4.ip_forward = 1\n")) << text;
  EXPECT_TRUE(contains(text, "\nIp: 1 64 "));
  EXPECT_TRUE(contains(run("sysctl -w net.ipv4.tcp_sack=0", {}, 1), "is not supported"));
}

TEST_F(NetworkCommands, EthtoolReachesPauseSettingsAndThePhysCounters) {
  work.write_module("pausing.c", R"(#include <linux/etherdevice.h>
    #include <linux/phy.h>
    static struct ethtool_pauseparam kept = {.autoneg = 1};
    static void get(struct net_device *dev, struct ethtool_pauseparam *p) { *p = kept; }
    static int set(struct net_device *dev, struct ethtool_pauseparam *p) { kept = *p; return 0; }
    static int count(struct phy_device *phy) { return 1; }
    static void names(struct phy_device *phy, u8 *to) { ethtool_puts(&to, "idle_errors"); }
    static void values(struct phy_device *phy, struct ethtool_stats *s, u64 *to) { *to = 7; }
    static struct phy_driver counting; /* With no exit function, the module stays loaded. */
    static int start(void) {
      static const struct ethtool_ops ops = {.get_pauseparam = get, .set_pauseparam = set};
      struct net_device *dev = __dev_get_by_name(&init_net, "eth0");

      counting = *dev->phydev->drv;
      counting.get_sset_count = count, counting.get_strings = names, counting.get_stats = values;
      dev->phydev->drv = &counting;
      dev->ethtool_ops = &ops;
      return 0;
    }
    module_init(start);)");
  const std::string text = run(
      "insmod pausing.ko; ethtool -A eth0 tx on; ethtool -a eth0; ethtool --phy-statistics eth0",
      {"pausing.c"});
  EXPECT_TRUE(contains(text, "Autonegotiate:\ton\nRX:\t\toff\nTX:\t\ton\n"));
  EXPECT_TRUE(contains(text, "PHY statistics:\n     idle_errors: 7\n"));
  EXPECT_TRUE(contains(run("ethtool --phy-statistics eth0", {}, 1), "not supported"));
}

TEST_F(NetworkCommands, AModuleUsesKernelSockets) {
  work.write_module("client.c", R"(#include <linux/if_packet.h>
    #include <linux/in.h>
    #include <linux/net.h>
    static int __init start(void) {
      struct sockaddr_in echo = { AF_INET, htons(7), { htonl(0xc0000201) } };
      struct sockaddr_ll link;
      char text[6] = "", frame[60];
      struct kvec out[] = { { "he", 2 }, { "llo", 3 } }, in = { text, 5 }, whole = { frame, 60 };
      struct msghdr message = {}, named = { .msg_name = &link };
      struct socket *sock, *watcher;
      int size;

      if (sock_create_kern(&init_net, AF_PACKET, SOCK_RAW, htons(ETH_P_ARP), &watcher) ||
          sock_create_kern(&init_net, AF_INET, SOCK_STREAM, IPPROTO_TCP, &sock) ||
          kernel_connect(sock, (struct sockaddr *)&echo, sizeof(echo), 0))
        return -EIO;
      kernel_sendmsg(sock, &message, out, 2, 5);
      kernel_recvmsg(sock, &message, &in, 1, 5, MSG_WAITALL);
      size = kernel_recvmsg(watcher, &named, &whole, 1, 60, MSG_DONTWAIT);
      pr_err("got %s, and %d bytes from %pM\n", text, size, frame + 6);
      kernel_sock_shutdown(sock, SHUT_RD);
      size = kernel_recvmsg(sock, &message, &in, 1, 5, 0);
      sock_release(sock);
      sock_release(watcher);
      return size;
    }
    module_init(start);)");
  EXPECT_TRUE(contains(run("insmod client.ko", {"client.c"}),
                       "got hello, and 60 bytes from 02:00:00:00:00:01"));
}

TEST_F(NetworkCommands, AScriptsServerTakesThePlaceOfTheStandIn) {
  work.write("in.pcap", pcap_file(back_to_back({udp(1000, 53, {'w', 'h', 'o'}),
                                                udp(53, 1000, {'m', 'e'}, kBoard, kPeer)})));
  work.write("right", "echo -n me | nc -u -l -p 53");
  work.write("wrong", "echo -n it | nc -u -l -p 53");
  const ProcessResult right = work.drydock({"replay", "in.pcap", "--compare", "--script", "right"});
  EXPECT_EQ(right.status, 0) << right.output << right.errors;
  EXPECT_TRUE(right.output.starts_with("who"));
  const ProcessResult wrong = work.drydock({"replay", "in.pcap", "--compare", "--script", "wrong"});
  EXPECT_EQ(wrong.status, 1);
  EXPECT_TRUE(contains(wrong.output, "other contents"));
}

}  // namespace
}  // namespace drydock::test
