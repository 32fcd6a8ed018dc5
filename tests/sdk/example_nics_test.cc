// The SDK's two example NICs, under mainline's drivers.
#include <drydock/testing.h>

#include "linux/ethtool.h"
#include "linux/mii.h"
#include "net/socket/udp.h"
#include "tests/support/host.h"

namespace drydock::test {
namespace {

using namespace std::chrono_literals;

class ExampleNic : public MainlineTest, public testing::WithParamInterface<const char*> {
 protected:
  BoardOptions options() const {
    const fs::path example = source_path("examples") / name_ / name_;
    const fs::path driver = name_ == "dm9000" ? "davicom/dm9000.c" : "ethoc.c";
    return {.overlays = {example.string() + ".dtso"},
            .models = {example.string() + ".cc"},
            .modules = {build_mainline(name_, {"drivers/net/ethernet" / driver})}};
  }

  std::string name_ = GetParam();
};

TEST_P(ExampleNic, AnswersAReplay) {
  const Workspace work;
  std::vector<TimedFrame> requests;
  for (size_t size = 60; size <= 1514; size += 29)
    requests.push_back({size * 100'000, echo_request(size, size)});
  work.write("in.pcap", pcap_file(requests));
  const BoardOptions given = options();
  const ProcessResult result =
      work.drydock({"replay", "in.pcap", "-o", "out.pcap", "--model", given.models[0], "--overlay",
                    given.overlays[0], "-m", given.modules[0]});
  ASSERT_TRUE(result.ok()) << result.errors;
  std::vector<TimedFrame> replies = parse_pcap(read_file(work / "out.pcap"));
  std::erase_if(replies, [](const TimedFrame& each) { return is_arp(each.bytes); });
  ASSERT_EQ(replies.size(), requests.size());
  for (size_t i = 0; i < replies.size(); ++i)
    EXPECT_TRUE(is_echo_reply_to(replies[i].bytes, requests[i].bytes)) << i;
}

TEST_P(ExampleNic, FollowsItsLinkAndUnloads) {
  on_board({options()}, [this] {
    {
      Peer peer;
      EXPECT_EQ(peer.ping(3), 3);
      UdpSocket socket;
      EXPECT_EQ(socket.send({soc::load<__be32>(kPeer.ip.data()), 9}, Frame{1, 2, 3}), 0);
      EXPECT_TRUE(checksums_are_good(peer.exchange().at(0)));
      peer.exchange({echo_request(1, 64, kPeer, {{2, 0, 0, 0, 0, 9}, kBoard.ip})});
      EXPECT_EQ(peer.refusals, std::vector<std::string>{"MAC: addressed to another station"});

      peer.set_plugged(false);
      advance(2s);
      EXPECT_FALSE(netif_carrier_ok(&peer.dev()));
      peer.set_plugged(true);
      ASSERT_TRUE(wait_for_link(peer.dev()));

      const ethtool_ops& ops = *peer.dev().ethtool_ops;
      ethtool_link_ksettings settings{};
      for (const unsigned speed : {SPEED_100, SPEED_10}) {
        const RtnlLock lock;
        ASSERT_EQ(ops.get_link_ksettings(&peer.dev(), &settings), 0);
        EXPECT_EQ(settings.base.speed, speed);
        EXPECT_EQ(settings.base.duplex, DUPLEX_FULL);
        EXPECT_EQ(peer.ping(3), 3);
        linkmode_clear_bit(ETHTOOL_LINK_MODE_100baseT_Full_BIT, settings.link_modes.advertising);
        linkmode_clear_bit(ETHTOOL_LINK_MODE_100baseT_Half_BIT, settings.link_modes.advertising);
        ASSERT_EQ(ops.set_link_ksettings(&peer.dev(), &settings), 0);
        advance(4s);
      }
      ifreq request{};
      if_mii(&request)->reg_num = MII_BMSR;
      const RtnlLock lock;
      ASSERT_EQ(peer.dev().netdev_ops->ndo_eth_ioctl(&peer.dev(), &request, SIOCGMIIPHY), 0);
      EXPECT_TRUE(if_mii(&request)->val_out & BMSR_LSTATUS);
      dev_close(&peer.dev());
    }
    EXPECT_EQ(rmmod(name_), 0);
  });
}

INSTANTIATE_TEST_SUITE_P(Sdk, ExampleNic, testing::Values("dm9000", "ethoc"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace drydock::test
