// Mainline's dummy network driver, unmodified.
#include "kernel/module/loader.h"
#include "linux/etherdevice.h"
#include "net/core/core.h"
#include "net/core/link_kinds.h"
#include "tests/support/host.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

class MainlineDummy : public MainlineTest {
 protected:
  static void with_module(const std::function<void()>& body) {
    on_board({.options = {.modules = {build_mainline("dummy", {"drivers/net/dummy.c"})}}}, body);
  }
  static net_device* find(const char* name) { return __dev_get_by_name(&init_net, name); }
};

TEST_F(MainlineDummy, CountsWhatItDiscards) {
  with_module([] {
    net_device* dev = find("dummy0");
    ASSERT_TRUE(dev);
    {
      const RtnlLock lock;
      ASSERT_EQ(dev_open(dev, nullptr), 0);
    }
    for (const unsigned size : {60, 1000}) {
      sk_buff* skb = netdev_alloc_skb(dev, size);
      skb_put_zero(skb, size);
      EXPECT_EQ(dev_queue_xmit(skb), 0);
    }
    rtnl_link_stats64 stats{};
    dev_get_stats(dev, &stats);
    EXPECT_EQ(stats.tx_packets, 2);
    EXPECT_EQ(stats.tx_bytes, 1060);
  });
}

TEST_F(MainlineDummy, MakesDevicesOnRequestAndTakesThemWithIt) {
  with_module([] {
    constexpr std::array<u8, ETH_ALEN> kUnicast{2, 0, 0, 0, 0, 7};
    constexpr std::array<u8, ETH_ALEN> kMulticast{1, 0, 0, 0, 0, 7};
    rtnl_lock();
    EXPECT_EQ(create_link("dummy", "dummy0"), -EEXIST);
    EXPECT_EQ(create_link("other", "mine"), -EOPNOTSUPP);
    EXPECT_EQ(create_link("dummy", "mine", kMulticast), -EADDRNOTAVAIL);
    ASSERT_EQ(create_link("dummy", "mine", kUnicast), 0);
    EXPECT_TRUE(ether_addr_equal(find("mine")->dev_addr, kUnicast.data()));
    rtnl_unlock();
    ASSERT_EQ(unload_module("dummy"), 0);
    const RtnlLock lock;
    EXPECT_FALSE(find("mine") || find("dummy0"));
    EXPECT_EQ(create_link("dummy", "mine"), -EOPNOTSUPP);
  });
}

}  // namespace
}  // namespace drydock::test
