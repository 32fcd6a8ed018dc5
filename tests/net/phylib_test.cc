// The PHY library, phylink and the kinds of MDIO bus, over devices that are only registers.
#include <map>

#include "kernel/time/time.h"
#include "linux/etherdevice.h"
#include "linux/mdio-bitbang.h"
#include "linux/mdio-mux.h"
#include "linux/phy_fixed.h"
#include "linux/phylink.h"
#include "linux/polynomial.h"
#include "net/core/core.h"
#include "net/phy/modes.h"
#include "tests/support/host.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

constexpr int kAddress = 5;
constexpr u32 kId = 0x1234'5670;
constexpr int kPageRegister = 31;
constexpr u16 kLinkUp = BMSR_LSTATUS | BMSR_ANEGCOMPLETE;

// By MMD and register. Clause 22's are in MMD 0, and those of its page N in MMD -N.
std::map<std::pair<int, int>, u16> registers;
std::string trail;

u16& reg(int number) { return registers[{0, number}]; }
u16& reg(int mmd, int number) { return registers[{mmd, number}]; }
u16& paged(int number) { return reg(number == kPageRegister ? 0 : -reg(kPageRegister), number); }

mii_bus* add_bus(bool clause_45) {
  mii_bus* bus = mdiobus_alloc();
  bus->name = "test";
  strscpy(bus->id, "test");
  if (clause_45) {
    bus->read_c45 = [](mii_bus*, int at, int mmd, int number) {
      return at == kAddress ? reg(mmd, number) : 0xffff;
    };
    bus->write_c45 = [](mii_bus*, int, int mmd, int number, u16 value) {
      return reg(mmd, number) = value, 0;
    };
  } else {
    bus->read = [](mii_bus*, int at, int number) {
      return at == kAddress ? paged(number) : 0xffff;
    };
    bus->write = [](mii_bus*, int, int number, u16 value) { return paged(number) = value, 0; };
  }
  EXPECT_EQ(mdiobus_register(bus), 0);
  return bus;
}

phy_device* add_gigabit_phy() {
  reg(MII_PHYSID1) = kId >> 16;
  reg(MII_PHYSID2) = kId & 0xffff;
  reg(MII_BMSR) = BMSR_ANEGCAPABLE | BMSR_ESTATEN | BMSR_10FULL | BMSR_100FULL | BMSR_100HALF;
  reg(MII_ESTATUS) = ESTATUS_1000_TFULL | ESTATUS_1000_XFULL;
  return phy_find_first(add_bus(false));
}

phy_device* add_clause_45_phy(u16 extended_abilities) {
  reg(MDIO_MMD_PMAPMD, MDIO_DEVS1) = MDIO_DEVS_PMAPMD | MDIO_DEVS_PCS | MDIO_DEVS_AN;
  reg(MDIO_MMD_PCS, MDIO_DEVID1) = kId >> 16;
  reg(MDIO_MMD_PCS, MDIO_DEVID2) = kId & 0xffff;
  reg(MDIO_MMD_PMAPMD, MDIO_STAT2) = MDIO_PMA_STAT2_EXTABLE;
  reg(MDIO_MMD_PMAPMD, MDIO_PMA_EXTABLE) = extended_abilities;
  return phy_find_first(add_bus(true));
}

net_device* add_mac() {
  static const net_device_ops kOps{};
  net_device* dev = alloc_etherdev(0);
  dev->netdev_ops = &kOps;
  EXPECT_EQ(register_netdev(dev), 0);
  return dev;
}

void connect(phy_device* phy) {
  ASSERT_EQ(phy_connect_direct(
                add_mac(), phy, [](net_device* dev) { phy_print_status(dev->phydev); },
                PHY_INTERFACE_MODE_GMII),
            0);
}

void settle() { sleep_for(1500ms); }

Boot with_overlay(const Workspace& work, const std::string& nodes) {
  return {{.overlays = {work.write("o.dtso", "/dts-v1/; /plugin/; &{/} {" + nodes + "};")}}};
}

TEST(LinkModes, GoToTheirRegistersAndBack) {
  constexpr u32 kModes = ADVERTISED_10baseT_Half | ADVERTISED_100baseT_Full | ADVERTISED_Asym_Pause;
  constexpr u32 kPage = ADVERTISE_10HALF | ADVERTISE_100FULL | ADVERTISE_PAUSE_ASYM;
  EXPECT_EQ(ethtool_adv_to_mii_adv_t(kModes | ADVERTISED_TP), kPage);
  EXPECT_EQ(mii_adv_to_ethtool_adv_t(kPage), kModes);
  EXPECT_EQ(mii_lpa_to_ethtool_lpa_t(kPage | LPA_LPACK), kModes | ADVERTISED_Autoneg);
  EXPECT_EQ(ethtool_adv_to_mii_ctrl1000_t(ADVERTISED_1000baseT_Full), ADVERTISE_1000FULL);
  EXPECT_EQ(mii_ctrl1000_to_ethtool_adv_t(ADVERTISE_1000HALF), ADVERTISED_1000baseT_Half);
  EXPECT_EQ(mii_stat1000_to_ethtool_lpa_t(LPA_1000FULL), ADVERTISED_1000baseT_Full);

  __ETHTOOL_DECLARE_LINK_MODE_MASK(modes);
  ethtool_convert_legacy_u32_to_link_mode(modes, kModes);
  EXPECT_EQ(linkmode_adv_to_lcl_adv_t(modes), ADVERTISE_PAUSE_ASYM);
  u32 old = 0;
  EXPECT_TRUE(ethtool_convert_link_mode_to_legacy_u32(&old, modes));
  mii_10gbt_stat_mod_linkmode_lpa_t(modes, MDIO_AN_10GBT_STAT_LP5G);
  EXPECT_EQ(linkmode_adv_to_mii_10gbt_adv_t(modes), MDIO_AN_10GBT_CTRL_ADV5G);
  EXPECT_FALSE(ethtool_convert_link_mode_to_legacy_u32(&old, modes));
  EXPECT_EQ(old, kModes);
}

TEST(LinkModes, PauseOnlyInTheDirectionsThatBothEndsAllow) {
  for (int wanted = 0; wanted < 16; ++wanted) {
    const int ours = wanted & 3;
    const int theirs = wanted >> 2;
    const u8 here =
        mii_resolve_flowctrl_fdx(mii_advertise_flowctrl(ours), mii_advertise_flowctrl(theirs));
    const u8 there =
        mii_resolve_flowctrl_fdx(mii_advertise_flowctrl(theirs), mii_advertise_flowctrl(ours));
    EXPECT_EQ(!!(here & FLOW_CTRL_TX), !!(there & FLOW_CTRL_RX)) << wanted;
    // An end that does not want to obey pause frames is never made to.
    EXPECT_EQ(here & ~ours & FLOW_CTRL_RX, 0) << wanted;
  }
  EXPECT_EQ(mii_resolve_flowctrl_fdx(mii_advertise_flowctrl(FLOW_CTRL_TX),
                                     mii_advertise_flowctrl(FLOW_CTRL_RX)),
            FLOW_CTRL_TX);
}

TEST(Phy, NegotiatesSpeedRoleAndPauseAndSlowsDownToSleep) {
  on_board([] {
    phy_device* phy = add_gigabit_phy();
    connect(phy);
    phy_support_asym_pause(phy);
    phy_set_asym_pause(phy, true, false);
    phy->master_slave_set = MASTER_SLAVE_CFG_MASTER_FORCE;
    reg(MII_BMSR) |= kLinkUp;
    reg(MII_LPA) = LPA_10FULL | LPA_100FULL | LPA_PAUSE_ASYM;
    reg(MII_STAT1000) = LPA_1000FULL | LPA_1000MSRES;
    phy_start(phy);
    settle();
    EXPECT_TRUE(contains(kernel_log(), "Link is Up - 1Gbps/Full - flow control rx\n"));
    EXPECT_EQ(reg(MII_CTRL1000), ADVERTISE_1000FULL | CTL1000_ENABLE_MASTER | CTL1000_AS_MASTER);
    ethtool_link_ksettings settings{};
    phy_ethtool_ksettings_get(phy, &settings);
    EXPECT_EQ(settings.base.master_slave_cfg, MASTER_SLAVE_CFG_MASTER_FORCE);
    EXPECT_EQ(settings.base.master_slave_state, MASTER_SLAVE_STATE_MASTER);

    const u16 offered = reg(MII_ADVERTISE);
    EXPECT_EQ(phy_speed_down(phy, true), 0);
    EXPECT_EQ(reg(MII_ADVERTISE) & ADVERTISE_ALL, ADVERTISE_10FULL);
    EXPECT_EQ(phy_speed_up(phy), 0);
    EXPECT_EQ(reg(MII_ADVERTISE), offered);
    EXPECT_EQ(phy_init_eee(phy, true), -EPROTONOSUPPORT);

    EXPECT_EQ(phy_loopback(phy, true), 0);
    EXPECT_EQ(reg(MII_BMCR), BMCR_LOOPBACK | BMCR_SPEED1000 | BMCR_FULLDPLX);
    EXPECT_EQ(phy_loopback(phy, true), -EBUSY);
    EXPECT_EQ(phy_loopback(phy, false), 0);
    EXPECT_TRUE(reg(MII_BMCR) & BMCR_ANENABLE);

    phy_remove_link_mode(phy, MODE(Asym_Pause));
    ethtool_pauseparam one_way{.rx_pause = 1};
    EXPECT_FALSE(phy_validate_pause(phy, &one_way));
  });
}

TEST(Phy, HasPagesFixupsAndFibreAndStaysOnToWakeTheSystem) {
  on_board([] {
    static u32 wakes_for;
    static phy_driver driver{
        .phy_id = kId,
        .phy_id_mask = 0xffff'fff0,
        .name = "paged",
        .suspend = genphy_suspend,
        .read_page = [](phy_device* phy) { return __phy_read(phy, kPageRegister); },
        .write_page = [](phy_device* phy,
                         int page) { return __phy_write(phy, kPageRegister, page); },
        .get_wol = [](phy_device*, ethtool_wolinfo* wol) { wol->wolopts = wakes_for; },
        .set_wol = [](phy_device*, ethtool_wolinfo* wol) { return wakes_for = wol->wolopts, 0; }};
    phy_driver_register(&driver, nullptr);
    phy_register_fixup_for_uid(kId, U32_MAX,
                               [](phy_device* phy) { return phy_write_paged(phy, 2, 16, 0x0f); });
    phy_device* phy = add_gigabit_phy();
    connect(phy);
    EXPECT_EQ(phy_modify_paged_changed(phy, 2, 16, 0x03, 0x30), 1);
    EXPECT_EQ(phy_modify_paged_changed(phy, 2, 16, 0x03, 0x30), 0);
    EXPECT_EQ(phy_read_paged(phy, 2, 16), 0x3c);
    EXPECT_EQ(phy_read(phy, 16), 0);
    EXPECT_EQ(phy_unregister_fixup_for_uid(kId, U32_MAX), 0);
    EXPECT_EQ(phy_unregister_fixup_for_uid(kId, U32_MAX), -ENODEV);
    ASSERT_EQ(devm_phy_package_join(&phy->mdio.dev, phy, kAddress - 1, 0), 0);
    EXPECT_EQ(phy_package_read(phy, 1, MII_PHYSID1), kId >> 16);
    EXPECT_EQ(phy_package_read(phy, PHY_MAX_ADDR, MII_PHYSID1), -EIO);

    phy_support_sym_pause(phy);
    EXPECT_EQ(genphy_c37_config_aneg(phy), 0);
    EXPECT_EQ(reg(MII_ADVERTISE), ADVERTISE_1000XFULL | ADVERTISE_1000XPAUSE);
    reg(MII_BMSR) |= kLinkUp;
    reg(MII_LPA) = LPA_1000XFULL | LPA_1000XPAUSE;
    bool changed = false;
    EXPECT_EQ(genphy_c37_read_status(phy, &changed), 0);
    EXPECT_TRUE(changed && phy->link && phy->speed == SPEED_1000 && phy->pause);

    ethtool_wolinfo wol{.wolopts = WAKE_MAGIC};
    EXPECT_EQ(phy_ethtool_set_wol(phy, &wol), 0);
    EXPECT_EQ(phy_suspend(phy), -EBUSY);
    EXPECT_FALSE(reg(MII_BMCR) & BMCR_PDOWN);
  });
}

TEST(Clause45, FindsAPhyAndNegotiatesOrForcesMultigigabit) {
  on_board([] {
    reg(MDIO_MMD_AN, MDIO_STAT1) =
        MDIO_AN_STAT1_ABLE | MDIO_AN_STAT1_COMPLETE | MDIO_AN_STAT1_LPABLE;
    reg(MDIO_MMD_PMAPMD, MDIO_PMA_NG_EXTABLE) = MDIO_PMA_NG_EXTABLE_2_5GBT;
    reg(MDIO_MMD_PMAPMD, MDIO_STAT1) = MDIO_STAT1_LSTATUS | MDIO_STAT1_LPOWERABLE;
    reg(MDIO_MMD_AN, MDIO_AN_LPA) = LPA_100FULL;
    reg(MDIO_MMD_AN, MDIO_AN_10GBT_STAT) = MDIO_AN_10GBT_STAT_LP2_5G | MDIO_AN_10GBT_STAT_LP5G;
    phy_device* phy =
        add_clause_45_phy(MDIO_PMA_EXTABLE_100BTX | MDIO_PMA_EXTABLE_10GBT | MDIO_PMA_EXTABLE_NBT);
    ASSERT_TRUE(phy && phy->is_c45);
    EXPECT_EQ(std::exchange(phy->c45_ids.device_ids[MDIO_MMD_PCS], 0), kId);
    EXPECT_EQ(phy_get_c45_ids(phy), 0);
    EXPECT_EQ(phy->c45_ids.device_ids[MDIO_MMD_PCS], kId);
    connect(phy);
    phy_start(phy);
    settle();
    EXPECT_EQ(reg(MDIO_MMD_AN, MDIO_AN_10GBT_CTRL),
              MDIO_AN_10GBT_CTRL_ADV2_5G | MDIO_AN_10GBT_CTRL_ADV10G);
    EXPECT_FALSE(phy->link) << "the restart has not yet been taken";
    reg(MDIO_MMD_AN, MDIO_CTRL1) &= ~MDIO_AN_CTRL1_RESTART;
    settle();
    EXPECT_TRUE(contains(kernel_log(), "Link is Up - 2.5Gbps/Full"));
    EXPECT_GT(phy_aneg_done(phy), 0);

    const ethtool_link_ksettings forced{
        {.speed = SPEED_10000, .duplex = DUPLEX_FULL, .phy_address = kAddress}};
    EXPECT_EQ(phy_ethtool_ksettings_set(phy, &forced), 0);
    settle();
    EXPECT_EQ(reg(MDIO_MMD_PMAPMD, MDIO_CTRL2), MDIO_PMA_CTRL2_10GBT);
    EXPECT_EQ(reg(MDIO_MMD_AN, MDIO_CTRL1), 0);
    EXPECT_EQ(phy->speed, SPEED_10000);
    EXPECT_EQ(genphy_c45_read_mdix(phy) + phy->mdix, ETH_TP_MDI_X);
    EXPECT_EQ(genphy_c45_pma_suspend(phy) + genphy_c45_loopback(phy, true), 0);
    EXPECT_TRUE(reg(MDIO_MMD_PMAPMD, MDIO_CTRL1) & MDIO_CTRL1_LPOWER);
    EXPECT_EQ(genphy_c45_pma_resume(phy), 0);

    ifreq request{};
    *if_mii(&request) = {mdio_phy_id_c45(kAddress, MDIO_MMD_PCS), MDIO_CTRL1};
    EXPECT_EQ(phy_mii_ioctl(phy, &request, SIOCGMIIREG), 0);
    EXPECT_EQ(if_mii(&request)->val_out, MDIO_PCS_CTRL1_LOOPBACK);
    EXPECT_EQ(mdiodev_c45_modify_changed(&phy->mdio, MDIO_MMD_PCS, MDIO_CTRL1, U16_MAX, 0), 1);
  });
}

TEST(Clause45, NegotiatesASinglePairInItsOwnRegisters) {
  on_board([] {
    static phy_driver driver{
        .phy_id = kId, .phy_id_mask = U32_MAX, .name = "T1", .read_status = genphy_c45_read_status};
    phy_driver_register(&driver, nullptr);
    reg(MDIO_MMD_PMAPMD, MDIO_PMA_PMD_BT1) =
        MDIO_PMA_PMD_BT1_B100_ABLE | MDIO_PMA_PMD_BT1_B1000_ABLE;
    reg(MDIO_MMD_AN, MDIO_AN_T1_STAT) = MDIO_AN_STAT1_ABLE | MDIO_AN_STAT1_COMPLETE;
    reg(MDIO_MMD_AN, MDIO_AN_T1_LP_M) = MDIO_AN_T1_ADV_M_100BT1;
    reg(MDIO_MMD_PMAPMD, MDIO_STAT1) = MDIO_STAT1_LSTATUS;
    phy_device* phy = add_clause_45_phy(MDIO_PMA_EXTABLE_BT1);
    ASSERT_EQ(phy->drv, &driver);
    connect(phy);
    phy->master_slave_set = MASTER_SLAVE_CFG_MASTER_PREFERRED;
    phy_start(phy);
    settle();
    EXPECT_EQ(reg(MDIO_MMD_AN, MDIO_AN_T1_ADV_M),
              MDIO_AN_T1_ADV_M_100BT1 | MDIO_AN_T1_ADV_M_1000BT1 | MDIO_AN_T1_ADV_M_MST);
    EXPECT_TRUE(reg(MDIO_MMD_AN, MDIO_AN_T1_CTRL) & MDIO_AN_CTRL1_ENABLE);
    EXPECT_EQ(phy->speed, SPEED_100);
    EXPECT_EQ(phy->master_slave_get, MASTER_SLAVE_CFG_MASTER_PREFERRED);

    const ethtool_link_ksettings forced{{.speed = SPEED_1000,
                                         .duplex = DUPLEX_FULL,
                                         .phy_address = kAddress,
                                         .master_slave_cfg = MASTER_SLAVE_CFG_MASTER_FORCE}};
    EXPECT_EQ(phy_ethtool_ksettings_set(phy, &forced), 0);
    settle();
    EXPECT_EQ(reg(MDIO_MMD_PMAPMD, MDIO_PMA_PMD_BT1_CTRL),
              MDIO_PMA_PMD_BT1_CTRL_CFG_MST | MDIO_PMA_PMD_BT1_CTRL_STRAP_B1000);
    EXPECT_EQ(phy->master_slave_state, MASTER_SLAVE_STATE_MASTER);
  });
}

TEST(Mdio, BitbangsTheFramesOfBothClauses) {
  on_board([] {
    static bool driving;
    static int level;
    static std::string answer;
    static const mdiobb_ops kOps{.set_mdc =
                                     [](mdiobb_ctrl*, int high) {
                                       trail += !high ? "" : !driving ? "z" : level ? "1" : "0";
                                     },
                                 .set_mdio_dir = [](mdiobb_ctrl*, int output) { driving = output; },
                                 .set_mdio_data = [](mdiobb_ctrl*, int given) { level = given; },
                                 .get_mdio_data = [](mdiobb_ctrl*) -> int {
                                   const bool high = !answer.starts_with('0');
                                   return answer.erase(0, 1), high;
                                 }};
    mdiobb_ctrl pins{&kOps};
    mii_bus* bus = alloc_mdio_bitbang(&pins);
    const std::string preamble(32, '1');
    mdiobus_write(bus, 5, 4, 0x8001);
    EXPECT_EQ(std::exchange(trail, ""), preamble +
                                            "0101"
                                            "00101"
                                            "00100"
                                            "10"
                                            "1000000000000001"
                                            "z");
    answer =
        "1"
        "0"
        "1010000000000101";
    EXPECT_EQ(mdiobus_c45_read(bus, 5, 7, 3), 0xa005);
    EXPECT_EQ(trail, preamble +
                         "0000"
                         "00101"
                         "00111"
                         "10"
                         "0000000000000011"
                         "z" +
                         preamble +
                         "0011"
                         "00101"
                         "00111" +
                         std::string(18, 'z'));
    EXPECT_EQ(mdiobus_read(bus, 5, 4), 0xffff);
    free_mdio_bitbang(bus);
  });
}

TEST(Mdio, ReachesPhysAndOtherDevicesThroughAMux) {
  const Workspace work;
  on_board(with_overlay(work, R"(mux { #address-cells = <1>; #size-cells = <0>;
      mdio@1 { reg = <1>; #address-cells = <1>; #size-cells = <0>;
               phy@5 { reg = <5>; rx-internal-delay-ps = <1900>; }; };
      mdio@2 { reg = <2>; #address-cells = <1>; #size-cells = <0>;
               switch@5 { reg = <5>; compatible = "acme,switch"; }; }; };)"),
           [] {
             static const of_device_id kMatches[]{{.compatible = "acme,switch"}, {}};
             static mdio_driver driver{
                 .mdiodrv = {{.name = "switch", .of_match_table = kMatches}},
                 .probe = [](mdio_device* mdio) { return mdiodev_modify(mdio, 20, 0, 0x55); },
                 .remove = [](mdio_device*) { trail += "removed"; }};
             mdio_driver_register(&driver);
             mii_bus* parent = add_gigabit_phy()->mdio.bus;
             EXPECT_EQ(mdio_find_bus("test"), parent);
             void* mux = nullptr;
             const auto select = [](int before, int wanted, void*) {
               if (before != wanted) trail += std::to_string(wanted) + " ";
               return 0;
             };
             ASSERT_EQ(mdio_mux_init(&parent->dev, of_find_node_by_path("/mux"), select, &mux,
                                     nullptr, parent),
                       0);
             EXPECT_EQ(reg(20), 0x55);
             EXPECT_FALSE(of_phy_find_device(of_find_node_by_path("/mux/mdio@2/switch@5")));
             phy_device* phy = of_phy_find_device(of_find_node_by_path("/mux/mdio@1/phy@5"));
             ASSERT_TRUE(phy && phy->phy_id == kId);
             constexpr int kDelays[]{1000, 1500, 2000, 2500};
             EXPECT_EQ(phy_get_internal_delay(phy, &phy->mdio.dev, kDelays, 4, true), 2);
             EXPECT_EQ(phy_get_internal_delay(phy, &phy->mdio.dev, kDelays, 2, true), -EINVAL);
             EXPECT_EQ(phy_get_internal_delay(phy, &phy->mdio.dev, nullptr, 0, false), 0);
             mdio_mux_uninit(mux);
             EXPECT_TRUE(trail == "1 2 removed" || trail == "2 1 removed") << trail;
           });
}

TEST(FixedPhy, FollowsItsCarrier) {
  on_board([] {
    fixed_phy_status status{1, SPEED_100, DUPLEX_HALF};
    phy_device* phy = fixed_phy_register(PHY_POLL, &status, nullptr);
    connect(phy);
    phy_start(phy);
    settle();
    EXPECT_TRUE(contains(kernel_log(), "Link is Up - 100Mbps/Half"));
    EXPECT_EQ(fixed_phy_change_carrier(phy->attached_dev, false), 0);
    settle();
    EXPECT_FALSE(netif_carrier_ok(phy->attached_dev));
    fixed_phy_set_link_update(
        phy, [](net_device*, fixed_phy_status* link) { return link->link = 1, 0; });
    settle();
    EXPECT_TRUE(netif_carrier_ok(phy->attached_dev));
    phy_disconnect(phy);
    fixed_phy_unregister(phy);
  });
}

phylink_pcs* pcs_in_use;

const phylink_mac_ops kMacOps{
    .mac_select_pcs = [](phylink_config*, phy_interface_t) { return pcs_in_use; },
    .mac_config =
        [](phylink_config*, unsigned, const phylink_link_state* state) {
          trail += std::string(phy_modes(state->interface)) + "; ";
        },
    .mac_link_up =
        [](phylink_config*, phy_device*, unsigned, phy_interface_t, int speed, int, bool tx,
           bool rx) {
          trail += "up " + std::to_string(speed) + (tx ? " tx" : "") + (rx ? " rx" : "") + "; ";
        },
    .mac_link_down = [](phylink_config*, unsigned, phy_interface_t) { trail += "down; "; }};

// Gives with the RTNL lock held.
phylink* add_phylink(phylink_config& config, phy_interface_t interface,
                     const char* node = nullptr) {
  config.dev = &add_mac()->dev;
  config.mac_capabilities = MAC_SYM_PAUSE | MAC_ASYM_PAUSE | MAC_10 | MAC_100 | MAC_1000FD;
  __set_bit(interface, config.supported_interfaces);
  phylink* link = phylink_create(
      &config, node ? of_fwnode_handle(of_find_node_by_path(node)) : nullptr, interface, &kMacOps);
  rtnl_lock();
  return link;
}

void expect_told(const std::string& what) {
  settle();
  EXPECT_EQ(std::exchange(trail, ""), what);
}

TEST(Phylink, NarrowsAPhyToItsMacAndFollowsItsLink) {
  on_board([] {
    phy_device* phy = add_gigabit_phy();
    phylink_config config{};
    phylink* link = add_phylink(config, PHY_INTERFACE_MODE_RMII);
    EXPECT_EQ(phylink_of_phy_connect(link, nullptr, 0), -ENODEV);
    ASSERT_EQ(phylink_connect_phy(link, phy), 0);
    phylink_start(link);
    expect_told("rmii; ");
    EXPECT_EQ(reg(MII_CTRL1000), 0) << "RMII cannot carry a gigabit";
    reg(MII_BMSR) |= kLinkUp;
    reg(MII_LPA) = LPA_100FULL | LPA_PAUSE_CAP;
    expect_told("up 100 tx rx; ");
    EXPECT_TRUE(netif_carrier_ok(phy->attached_dev));

    ethtool_pauseparam pause{.tx_pause = 1};
    EXPECT_EQ(phylink_ethtool_set_pauseparam(link, &pause), 0);
    expect_told("down; up 100 tx; ");
    phylink_ethtool_get_pauseparam(link, &(pause = {}));
    EXPECT_TRUE(pause.tx_pause && !pause.rx_pause && !pause.autoneg);
    ethtool_link_ksettings settings{};
    phylink_ethtool_ksettings_get(link, &settings);
    EXPECT_EQ(settings.base.speed, SPEED_100);
    settings.base.autoneg = AUTONEG_DISABLE;
    settings.base.speed = SPEED_1000;
    EXPECT_EQ(phylink_ethtool_ksettings_set(link, &settings), -EINVAL);
    ethtool_keee eee{};
    ethtool_wolinfo wol{.supported = WAKE_MAGIC};
    phylink_ethtool_get_wol(link, &wol);
    EXPECT_EQ(
        wol.supported + phylink_ethtool_get_eee(link, &eee) + phylink_ethtool_set_eee(link, &eee),
        0);
    EXPECT_EQ(phylink_ethtool_set_wol(link, &wol), -EOPNOTSUPP);
    EXPECT_EQ(phylink_init_eee(link, false), -EPROTONOSUPPORT);
    EXPECT_EQ(phylink_speed_down(link, false) + phylink_speed_up(link), 0);

    phylink_suspend(link, true);
    expect_told("");
    EXPECT_FALSE(netif_carrier_ok(phy->attached_dev));
    phylink_resume(link);
    expect_told("down; rmii; up 100 tx; ");
    phylink_stop(link);
    EXPECT_EQ(trail, "down; ");
    phylink_disconnect_phy(link);
    phylink_destroy(link);
  });
}

TEST(Phylink, HasAFixedLinkThatItsDriverCanTakeDown) {
  const Workspace work;
  on_board(with_overlay(work, "mac { fixed-link { speed = <100>; full-duplex; pause; }; };"), [] {
    static bool is_up = true;
    phylink_config config{
        .get_fixed_state = [](phylink_config*, phylink_link_state* state) { state->link = is_up; },
        .poll_fixed_state = true};
    phylink* link = add_phylink(config, PHY_INTERFACE_MODE_RGMII, "/mac");
    EXPECT_FALSE(phylink_expects_phy(link));
    phylink_start(link);
    expect_told("rgmii; up 100 tx rx; ");
    ifreq request{};
    if_mii(&request)->reg_num = MII_LPA;
    EXPECT_EQ(phylink_mii_ioctl(link, &request, SIOCGMIIPHY), 0);
    EXPECT_EQ(if_mii(&request)->val_out, LPA_100FULL | LPA_PAUSE_CAP);
    const ethtool_link_ksettings other{{.speed = SPEED_10, .duplex = DUPLEX_FULL}};
    EXPECT_EQ(phylink_ethtool_ksettings_set(link, &other), -EINVAL);
    is_up = false;
    expect_told("down; ");
    phylink_stop(link);
    phylink_destroy(link);
    phylink_limit_mac_speed(&config, 10);
    EXPECT_EQ(config.mac_capabilities, MAC_SYM_PAUSE | MAC_ASYM_PAUSE | MAC_10);
  });
}

TEST(Phylink, NegotiatesInBandThroughAPcs) {
  on_board([] {
    static mdio_device* mdio = &add_gigabit_phy()->mdio;
    static const phylink_pcs_ops kOps{
        .pcs_config = [](phylink_pcs*, unsigned mode, phy_interface_t interface,
                         const unsigned long* modes,
                         bool) { return phylink_mii_c22_pcs_config(mdio, interface, modes, mode); },
        .pcs_an_restart = [](phylink_pcs*) { phylink_mii_c22_pcs_an_restart(mdio); },
        .pcs_get_state =
            [](phylink_pcs*, phylink_link_state* state) {
              phylink_mii_c22_pcs_get_state(mdio, state);
            },
        .pcs_disable = [](phylink_pcs*) { trail += "off; "; }};
    phylink_pcs pcs{.ops = &kOps, .neg_mode = true};
    pcs_in_use = &pcs;
    phylink_config config{.default_an_inband = true};
    phylink* link = add_phylink(config, PHY_INTERFACE_MODE_1000BASEX);
    phylink_start(link);
    expect_told("1000base-x; ");
    EXPECT_EQ(reg(MII_ADVERTISE),
              ADVERTISE_1000XFULL | ADVERTISE_1000XPAUSE | ADVERTISE_1000XPSE_ASYM);
    EXPECT_EQ(std::exchange(reg(MII_BMCR), BMCR_ANENABLE), BMCR_ANENABLE | BMCR_ANRESTART);
    reg(MII_BMSR) |= kLinkUp;
    reg(MII_LPA) = LPA_1000XFULL | LPA_1000XPAUSE_ASYM;
    phylink_pcs_change(&pcs, true);
    expect_told("up 1000 rx; ");
    phylink_pcs_change(&pcs, false);
    expect_told("down; up 1000 rx; ");
    EXPECT_EQ(phylink_ethtool_nway_reset(link), 0);
    EXPECT_TRUE(reg(MII_BMCR) & BMCR_ANRESTART);
    phylink_stop(link);
    expect_told("down; off; ");

    phylink_link_state state{.interface = PHY_INTERFACE_MODE_SGMII,
                             .advertising = {ADVERTISED_Autoneg}};
    phylink_mii_c22_pcs_decode_state(&state, kLinkUp, LPA_SGMII_LINK | LPA_SGMII_100);
    EXPECT_TRUE(state.link && state.speed == SPEED_100 && state.duplex == DUPLEX_HALF);
  });
}

TEST(Polynomial, IsScaledAtEachStep) {
  struct {
    long total_divider = 2;
    polynomial_term terms[3]{{2, 300, 10, 1}, {1, -7, 1, 7}, {0, 50, 1, 1}};
  } const made;
  EXPECT_EQ(polynomial_calc(reinterpret_cast<const polynomial*>(&made), 20), (1200 - 20 + 50) / 2);
}

}  // namespace
}  // namespace drydock::test
