// What any driver for the FEC must survive: ours, and mainline's with and without its PHY driver.
#include "drivers/frameworks/frameworks.h"
#include "kernel/model/model.h"
#include "kernel/module/loader.h"
#include "kernel/time/time.h"
#include "linux/irq.h"
#include "linux/phy.h"
#include "linux/platform_device.h"
#include "net/socket/udp.h"
#include "tests/support/host.h"
#include "tools/testing/board.h"
#include "tools/testing/peer.h"

namespace drydock::test {
namespace {

enum class Driver : uint8_t { kEnet, kFec, kFecAndMicrel };

void PrintTo(Driver driver, std::ostream* out) {
  *out << (driver == Driver::kEnet ? "enet" : driver == Driver::kFec ? "fec" : "fec+micrel");
}

class Ethernet : public MainlineTest, public testing::WithParamInterface<Driver> {
 protected:
  void SetUp() override {
    if (GetParam() == Driver::kEnet) return;
    MainlineTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    const fs::path folder = "drivers/net/ethernet/freescale";
    module_ = build_mainline("fec", {folder / "fec_main.c", folder / "fec_ptp.c"});
    boot_.options.modules = {module_};
    if (GetParam() == Driver::kFecAndMicrel)
      boot_.options.modules.push_back(build_mainline("micrel", {"drivers/net/phy/micrel.c"}));
  }

  void with_link(const std::function<void(Peer&)>& body) {
    on_board(boot_, [&] {
      Peer peer;
      body(peer);
    });
  }

  static void set_features(net_device& dev, netdev_features_t features) {
    const RtnlLock lock;
    dev.wanted_features = features;
    netdev_update_features(&dev);
  }

  fs::path module_ = data_folder() / "modules/enet.ko";
  Boot boot_;
};

TEST_P(Ethernet, AnswersEveryEchoAtLineRate) {
  with_link([](Peer& peer) {
    EXPECT_STREQ(peer.dev().phydev->drv->name,
                 GetParam() == Driver::kFecAndMicrel ? "Micrel KSZ8081 or KSZ8091" : "Generic PHY");
    EXPECT_EQ(peer.ping(), 1);
    for (const size_t size : {60, 61, 64, 127, 1000, 1513, 1514})
      EXPECT_EQ(peer.ping(1100, size), 1100) << size;
    EXPECT_EQ(peer.refusals, std::vector<std::string>());
    rtnl_link_stats64 stats{};
    EXPECT_EQ(dev_get_stats(&peer.dev(), &stats)->rx_packets, 1 + 1 + 7 * 1100);
    EXPECT_EQ(stats.tx_packets, stats.rx_packets);
  });
}

TEST_P(Ethernet, ChecksumsAreRightWithOffloadOnAndOff) {
  with_link([](Peer& peer) {
    for (const netdev_features_t features : {netdev_features_t{0}, peer.dev().hw_features}) {
      set_features(peer.dev(), features);
      EXPECT_EQ(peer.dev().features & NETIF_F_RXCSUM, features & NETIF_F_RXCSUM);
      EXPECT_EQ(peer.ping(50, 333), 50);

      Frame damaged = echo_request(1);
      damaged.back() ^= 1;
      EXPECT_TRUE(peer.exchange({damaged}).empty());

      UdpSocket socket;
      EXPECT_EQ(socket.send({soc::load<__be32>(kPeer.ip.data()), 9}, Frame{1, 2, 3}), 0);
      const std::vector<Frame> sent = peer.exchange();
      ASSERT_EQ(sent.size(), 1);
      EXPECT_TRUE(checksums_are_good(sent[0]));
    }
  });
}

TEST_P(Ethernet, SurvivesLinkLossAndReturn) {
  with_link([](Peer& peer) {
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(peer.ping(10), 10);
      peer.set_plugged(false);
      sleep_for(2s);
      EXPECT_FALSE(netif_carrier_ok(&peer.dev()));
      peer.set_plugged(true);
      EXPECT_TRUE(wait_for_link(peer.dev()));
    }
    EXPECT_EQ(peer.ping(10), 10);
  });
}

TEST_P(Ethernet, SurvivesCloseAndOpen) {
  with_link([](Peer& peer) {
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(peer.ping(10), 10);
      rtnl_lock();
      dev_close(&peer.dev());
      rtnl_unlock();
      sleep_for(1s);
      EXPECT_EQ(peer.ping(), 0);
      peer.bring_up();
    }
  });
}

TEST_P(Ethernet, SurvivesSuspendAndResume) {
  with_link([](Peer& peer) {
    for (int i = 0; i < 2; ++i) {
      const Time before = now();
      EXPECT_EQ(suspend_system(5s), 0);
      EXPECT_GE(now() - before, 5s);
      EXPECT_TRUE(wait_for_link(peer.dev()));
      EXPECT_EQ(peer.ping(10), 10);
    }
  });
}

TEST_P(Ethernet, AnswersNothingWhileUnloadedAndLeavesNoMemoryBehind) {
  with_link([this](Peer& peer) {
    std::vector<unsigned long> free_pages;
    for (int i = 0; i < 12; ++i) {
      EXPECT_EQ(peer.ping(300), 300);
      ASSERT_EQ(unload_module(ModuleFile(module_).info("name")), 0);
      EXPECT_EQ(peer.ping(), 0);
      free_pages.push_back(nr_free_pages());
      ASSERT_EQ(load_module(ModuleFile(module_)), 0);
      peer.bring_up();
    }
    EXPECT_EQ(free_pages[2], free_pages.back());
  });
}

TEST_P(Ethernet, AnswersNothingWhileItsInterruptIsMasked) {
  with_link([](Peer& peer) {
    EXPECT_EQ(peer.ping(), 1);
    const int irq = platform_get_irq(to_platform_device(peer.dev().dev.parent), 0);
    disable_irq(irq);
    EXPECT_EQ(peer.ping(300), 0);
    // The ring took what it could, and the MAC dropped the rest.
    ASSERT_FALSE(peer.refusals.empty());
    EXPECT_EQ(peer.refusals.back(), "MAC: no empty receive descriptor");
    enable_irq(irq);
    EXPECT_EQ(peer.exchange().size(), 300 - peer.refusals.size());
    EXPECT_EQ(peer.ping(300), 300);
  });
}

TEST_P(Ethernet, FollowsTheLinkDownTo10Megabits) {
  with_link([](Peer& peer) {
    const ethtool_ops& ops = *peer.dev().ethtool_ops;
    ethtool_link_ksettings settings{};
    ASSERT_EQ(ops.get_link_ksettings(&peer.dev(), &settings), 0);
    EXPECT_EQ(settings.base.speed, SPEED_100);
    linkmode_clear_bit(ETHTOOL_LINK_MODE_100baseT_Full_BIT, settings.link_modes.advertising);
    linkmode_clear_bit(ETHTOOL_LINK_MODE_100baseT_Half_BIT, settings.link_modes.advertising);
    ASSERT_EQ(ops.set_link_ksettings(&peer.dev(), &settings), 0);
    sleep_for(4s);
    EXPECT_EQ(peer.dev().phydev->speed, SPEED_10);
    EXPECT_EQ(peer.ping(10), 10);
  });
}

TEST_P(Ethernet, FiltersByAddress) {
  with_link([](Peer& peer) {
    const Host group{{0x01, 0x00, 0x5e, 0, 0, 0xfb}, {224, 0, 0, 251}};
    const Host other{{2, 0, 0, 0, 0, 9}, {192, 0, 2, 9}};
    const std::vector<Frame> frames{udp(1, 2, {}, kPeer, group), udp(1, 2, {}, kPeer, other)};
    peer.exchange(frames);
    EXPECT_EQ(std::exchange(peer.refusals, {}).size(), 2);
    dev_mc_add(&peer.dev(), group.mac.data());
    peer.exchange(frames);
    EXPECT_EQ(std::exchange(peer.refusals, {}),
              std::vector<std::string>{"MAC: addressed to another station"});
    const RtnlLock lock;
    dev_change_flags(&peer.dev(), peer.dev().flags | IFF_PROMISC, nullptr);
    EXPECT_TRUE(peer.exchange(frames).empty());
    EXPECT_TRUE(peer.refusals.empty());
  });
}

TEST_P(Ethernet, TakesPriorityTagsAndIgnoresOtherVlans) {
  with_link([](Peer& peer) {
    const Frame request = echo_request(1);
    const std::vector<Frame> replies =
        peer.exchange({with_vlan_tag(request, 0x6000), with_vlan_tag(request, 5)});
    ASSERT_EQ(replies.size(), 1);
    EXPECT_TRUE(is_echo_reply_to(replies[0], request));
  });
}

TEST_P(Ethernet, StopsAndWakesItsQueueWithoutLosingOrReordering) {
  with_link([](Peer& peer) {
    EXPECT_EQ(peer.ping(), 1);
    UdpSocket socket;
    bool stopped = false;
    for (uint16_t i = 0; i < 1050; ++i) {
      socket.send({soc::load<__be32>(kPeer.ip.data()), 9}, big_endian(i, 2) + Frame(1000));
      stopped = stopped || netif_queue_stopped(&peer.dev());
    }
    EXPECT_TRUE(stopped);
    const std::vector<Frame> sent = peer.exchange();
    ASSERT_EQ(sent.size(), 1050);
    for (size_t i = 0; i < sent.size(); ++i) EXPECT_EQ(word_at(ip_payload(sent[i]), 8), i);
  });
}

TEST_P(Ethernet, DrivesTheSecondPortFromAnOverlay) {
  boot_.options.overlays = {source_path("soc/boards/second-port.dtso")};
  on_board(boot_, [] {
    Peer second("eth1", {{2, 0, 0, 0, 0, 3}, {192, 0, 2, 3}});
    EXPECT_STREQ(dev_name(second.dev().dev.parent), "2188000.ethernet");
    EXPECT_EQ(second.ping(10), 10);
  });
}

INSTANTIATE_TEST_SUITE_P(Ours, Ethernet, testing::Values(Driver::kEnet));
INSTANTIATE_TEST_SUITE_P(Mainline, Ethernet, testing::Values(Driver::kFec, Driver::kFecAndMicrel));

}  // namespace
}  // namespace drydock::test
