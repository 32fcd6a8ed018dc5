// The device model, the device tree and power management.
#include "kernel/model/model.h"
#include "linux/clk.h"
#include "linux/delay.h"
#include "linux/mfd/syscon.h"
#include "linux/of_platform.h"
#include "linux/pm_runtime.h"
#include "linux/regulator/consumer.h"
#include "linux/slab.h"
#include "tests/support/host.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

std::string trail;

void note(void* text) { trail += static_cast<const char*>(text); }
char* text(const char* literal) { return const_cast<char*>(literal); }

platform_device* add_device(const char* name, device* parent = nullptr) {
  return platform_device_register_data(parent, name, PLATFORM_DEVID_NONE, nullptr, 0);
}

TEST(DeviceModel, BindsInEitherOrderAndReleasesResourcesNewestFirst) {
  on_board([] {
    platform_driver driver{
        .probe =
            [](platform_device* pdev) {
              trail += std::string(dev_name(&pdev->dev)) + "+ ";
              devm_add_action(&pdev->dev, note, text("1 "));
              return devm_add_action(&pdev->dev, note, text("2 "));
            },
        .remove = [](platform_device* pdev) { trail += std::string(dev_name(&pdev->dev)) + "- "; },
        .driver = {.name = "w"}};
    platform_device* early = platform_device_register_simple("w", 0, nullptr, 0);
    ASSERT_EQ(platform_driver_register(&driver), 0);
    platform_device* late = platform_device_register_simple("w", PLATFORM_DEVID_AUTO, nullptr, 0);
    EXPECT_EQ(PTR_ERR(platform_device_register_simple("w", 0, nullptr, 0)), -EEXIST);
    platform_driver twin{.driver = {.name = "w"}};
    EXPECT_EQ(platform_driver_register(&twin), -EBUSY);
    platform_driver_unregister(&driver);
    EXPECT_EQ(trail, "w.0+ w.0.auto+ w.0.auto- 2 1 w.0- 2 1 ");
    platform_device_unregister(early);
    platform_device_unregister(late);
  });
}

TEST(DeviceModel, RetriesADeferredProbeWhenSomethingElseBinds) {
  on_board([] {
    static platform_device* supplier = add_device("supplier");
    platform_driver consumer{.probe =
                                 [](platform_device* pdev) {
                                   devm_add_action(&pdev->dev, note, text("undone "));
                                   return device_is_bound(&supplier->dev) ? 0 : -EPROBE_DEFER;
                                 },
                             .driver = {.name = "consumer"}};
    platform_driver provider{.driver = {.name = "supplier"}};
    platform_device* waiting = add_device("consumer");
    platform_driver_register(&consumer);
    EXPECT_EQ(waiting->dev.driver, nullptr);
    platform_driver_register(&provider);
    wait_for_device_probe();
    EXPECT_EQ(waiting->dev.driver, &consumer.driver);
    EXPECT_EQ(trail, "undone ");
  });
}

TEST(DeviceModel, ReleasesADeviceWithItsLastReference) {
  on_board([] {
    const bus_type bus{.name = "toy", .dev_name = "toy"};
    ASSERT_EQ(bus_register(&bus), 0);
    device dev{.bus = &bus, .id = 3, .release = [](device*) { trail += "released"; }};
    ASSERT_EQ(device_register(&dev), 0);
    device* found = bus_find_device_by_name(&bus, nullptr, "toy3");
    EXPECT_EQ(found, &dev);
    device_unregister(&dev);
    EXPECT_EQ(trail, "");
    put_device(found);
    EXPECT_EQ(trail, "released");
    bus_unregister(&bus);
  });
}

TEST(DeviceModel, PutsAClassDeviceWhereLinuxDoes) {
  on_board([] {
    class_* cls = class_create("toys");
    EXPECT_EQ(PTR_ERR(class_create("toys")), -EEXIST);
    EXPECT_STREQ(
        kobject_get_path(&device_create(cls, nullptr, 0, nullptr, "a/b")->kobj, GFP_KERNEL),
        "/devices/virtual/toys/a!b");
    device_destroy(cls, 0);
    EXPECT_EQ(class_find_device_by_name(cls, "a!b"), nullptr);
    class_destroy(cls);
  });
}

TEST(DeviceTree, GivesADriverItsPropertiesAndSuppliers) {
  const Workspace work;
  const fs::path overlay = work.write("widget.dtso", R"(/dts-v1/; /plugin/;
    #include <dt-bindings/clock/imx6ul-clock.h>
    &aips2 { #address-cells = <1>; #size-cells = <1>;
      widget@2190000 { compatible = "acme,new", "acme,old"; reg = <0x2190000 0x100>;
        interrupts = <0 22 4>; interrupt-names = "done"; numbers = <1 2 3>; names = "a", "b"; empty;
        clocks = <&osc>, <&clks IMX6UL_CLK_UART1_SERIAL>; clock-names = "ref", "baud";
        vdd-supply = <&reg_peri_3v3>; shared = <&gpr>; }; };)");
  on_board({.options = {.overlays = {overlay}}}, [] {
    device_node* node = of_find_compatible_node(nullptr, nullptr, "acme,old");
    platform_device* pdev = of_find_device_by_node(node);
    device* dev = &pdev->dev;
    EXPECT_STREQ(dev_name(dev), "2190000.widget");
    EXPECT_STREQ(kasprintf(GFP_KERNEL, "%pOF %pR", node, pdev->resource),
                 "/soc/bus@2100000/widget@2190000 [mem 0x02190000-0x021900ff]");
    EXPECT_EQ(platform_get_irq_byname(pdev, "done"), 32 + 22);
    EXPECT_EQ(platform_get_irq_optional(pdev, 1), -ENXIO);
    const std::array<of_device_id, 3> table{
        {{.compatible = "acme,old"}, {.compatible = "acme,new"}}};
    EXPECT_EQ(of_match_node(table.data(), node), &table[1]);

    std::array<u32, 4> numbers{};
    EXPECT_EQ(of_property_read_u32_array(node, "numbers", numbers.data(), 4), -EOVERFLOW);
    EXPECT_EQ(of_property_read_u32_array(node, "numbers", numbers.data(), 3), 0);
    EXPECT_EQ(numbers[2], 3);
    EXPECT_EQ(of_property_read_u32(node, "absent", numbers.data()), -EINVAL);
    EXPECT_EQ(of_property_match_string(node, "names", "b"), 1);
    EXPECT_EQ(of_property_match_string(node, "names", "c"), -ENODATA);
    EXPECT_EQ(of_alias_get_id(of_find_node_by_path("ethernet1"), "ethernet"), 1);

    EXPECT_EQ(clk_get_rate(devm_clk_get(dev, "ref")), 24'000'000);
    EXPECT_EQ(devm_clk_get_optional(dev, "other"), nullptr);
    clk* baud = devm_clk_get(dev, "baud");
    EXPECT_EQ(clk_get_rate(baud), 80'000'000);
    const void* gates = ioremap(0x020c'407c, 4);
    EXPECT_EQ(readl(gates) >> 24 & 3, 0) << "it was unused at the end of boot";
    clk_prepare_enable(baud);
    clk_prepare_enable(baud);
    clk_disable_unprepare(baud);
    EXPECT_EQ(readl(gates) >> 24 & 3, 3);
    clk_disable_unprepare(baud);
    EXPECT_EQ(readl(gates) >> 24 & 3, 0);

    EXPECT_EQ(regulator_get_voltage(devm_regulator_get(dev, "vdd")), 3'300'000);
    EXPECT_EQ(PTR_ERR(devm_regulator_get_optional(dev, "vio")), -ENODEV);
    EXPECT_EQ(readl(ioremap(0x020e'00fc, 4)), 0x14)
        << "eth0's clock pad, from its default pin state";

    regmap* shared = syscon_regmap_lookup_by_phandle(node, "shared");
    unsigned value = 0;
    regmap_write(shared, 8, 0xf0);
    regmap_update_bits(shared, 8, 0x3c, 0x0f);
    EXPECT_EQ(regmap_read(shared, 8, &value), 0);
    EXPECT_EQ(value, 0xcc);
    EXPECT_EQ(regmap_read(shared, 9, &value), -EINVAL);
  });
}

int mark(device* dev, const char* what) {
  trail += std::string(dev_name(dev)) + what;
  return 0;
}

const dev_pm_ops kNotingOps{
    .suspend = [](device* dev) { return dev->driver_data ? -EBUSY : mark(dev, ":sleep "); },
    .resume = [](device* dev) { return mark(dev, ":wake "); },
    .suspend_noirq = [](device* dev) { return mark(dev, ":noirq "); },
    .runtime_suspend = [](device* dev) { return mark(dev, ":off "); },
    .runtime_resume = [](device* dev) { return mark(dev, ":on "); }};

// A parent "p" and its child "c".
device* add_family() {
  static const std::array<platform_device_id, 3> ids{{{"p"}, {"c"}}};
  static platform_driver driver{.driver = {.name = "family", .pm = &kNotingOps},
                                .id_table = ids.data()};
  platform_driver_register(&driver);
  return &add_device("c", &add_device("p")->dev)->dev;
}

TEST(RuntimePm, WakesTheParentFirstAndHonoursTheDelay) {
  on_board([] {
    device* child = add_family();
    EXPECT_EQ(pm_runtime_resume_and_get(child), -EACCES);
    pm_runtime_enable(child->parent);
    pm_runtime_enable(child);
    pm_runtime_set_autosuspend_delay(child, 100);
    pm_runtime_use_autosuspend(child);
    EXPECT_EQ(pm_runtime_get_sync(child), 0);
    EXPECT_EQ(pm_runtime_get_sync(child), 1);
    EXPECT_EQ(pm_runtime_suspend(child), -EAGAIN);
    EXPECT_EQ(pm_runtime_suspend(child->parent), -EBUSY);
    pm_runtime_put_noidle(child);
    pm_runtime_mark_last_busy(child);
    pm_runtime_put_autosuspend(child);
    msleep(80);
    pm_runtime_mark_last_busy(child);
    msleep(80);
    EXPECT_EQ(trail, "p:on c:on ");
    msleep(40);
    EXPECT_EQ(trail, "p:on c:on c:off p:off ");
  });
}

TEST(SystemSleep, TakesChildrenDownFirstAndUnwindsARefusal) {
  on_board([] {
    device* child = add_family();
    EXPECT_EQ(suspend_system(1s), 0);
    EXPECT_EQ(std::exchange(trail, {}), "c:sleep p:sleep c:noirq p:noirq p:wake c:wake ");
    dev_set_drvdata(child->parent, &trail);
    EXPECT_EQ(suspend_system(1s), -EBUSY);
    EXPECT_EQ(trail, "c:sleep c:wake ");
  });
}

}  // namespace
}  // namespace drydock::test
