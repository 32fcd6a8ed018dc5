// Users' models, and the I2C bus that some of them sit on.
#include "kernel/core/cpu.h"
#include "linux/i2c.h"
#include "soc/controls.h"
#include "tests/support/host.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

// One model for all the faults, since compiling one takes a while.
constexpr std::string_view kFaultyModel = R"(#include <soc/sdk.h>
using namespace drydock::soc;
struct Faulty : Device {
  explicit Faulty(const Node& node) : Device(node) {
    if (node.property("throws")) throw std::logic_error("at birth");
    if (node.property("overlaps")) Register(this, 2, "OTHER", 0, Width::k16);
    go.on_write([this](uint32_t bits) { bits ? later.arm_in(1us) : throw std::logic_error("at once"); });
  }
  Register go{this, 0, "GO"};
  IrqLine irq = interrupt(0);
  Timer later = timer([] { throw std::logic_error("later"); });
};
const Model<Faulty> kModel("acme,faulty");
)";

TEST(Model, EachFaultNamesTheNodeOrRegister) {
  const Workspace work;
  work.write("faulty.cc", kFaultyModel);
  ASSERT_EQ(work.drydock({"build", "faulty.cc"}).status, 0);
  work.write_module("poke.c", R"(#include <linux/delay.h>
    #include <linux/io.h>
    static int bits;
    module_param(bits, int, 0);
    static int poke(void) { writel(bits, ioremap(0x3000000, 4)); msleep(1); return 0; }
    module_init(poke);)");
  const auto fails_with = [&](const std::string& properties, const std::string& bits,
                              std::string_view message) {
    work.write("it.dtso",
               "/dts-v1/; /plugin/; &soc { #address-cells = <1>; #size-cells = <1>; it@3000000 { "
               "compatible = \"acme,faulty\";" +
                   properties + "}; };");
    const ProcessResult result =
        work.drydock({"test", "faulty.so", "it.dtso", "poke.c", "--param", "poke.bits=" + bits});
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(contains(result.errors, message));
    EXPECT_TRUE(contains(result.errors, "/soc/it@3000000"));
  };
  const std::string reg = "reg = <0x3000000 4>;";
  fails_with(reg, "0", "threw in GO: at once");
  fails_with(reg, "1", "threw in a timer: later");
  work.write_module("rash.c", R"(#include <linux/io.h>
    #include <linux/slab.h>
    static int start(void) { void *p = kmalloc(1, GFP_KERNEL); if (!p) writel(0, ioremap(0x3000000, 4)); kfree(p); return 0; }
    module_init(start);)");
  const ProcessResult swept = work.drydock({"sweep", "--schedules", "0", "--model", "faulty.so",
                                            "--overlay", "it.dtso", "-m", "rash.c"});
  EXPECT_EQ(swept.status, 1);
  EXPECT_TRUE(contains(swept.errors, "run fail:1 failed: the model of /soc/it@3000000"));

  fails_with(reg + "throws;", "0", "its model threw: at birth");
  fails_with(reg + "overlaps;", "0", "registers GO and OTHER overlap");
  fails_with(reg + "interrupts = <0 999 4>;", "0", "interrupt 0 is out of range");
  fails_with("reg = <0x2098000 4>;", "0", "'reg' overlaps");
}

TEST(Model, APlugInForAnotherVersionIsRefused) {
  const Workspace work;
  work.write("old.c", "int drydock_sdk_0;");
  ASSERT_TRUE(run_process({"gcc", "-shared", "old.c", "-o", "old.so"}, work.path()).ok());
  const ProcessResult result = work.drydock({"test", "old.so"});
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(contains(result.errors, "old.so is not a model for this version"));
}

TEST(Model, ADeviceThatDidNothingIsExplained) {
  const Workspace work;
  work.write("it.dtso", R"(/dts-v1/; /plugin/; &soc { #address-cells = <1>; #size-cells = <1>;
    alone@3000000 { compatible = "acme,alone"; reg = <0x3000000 4>; };
    waits { compatible = "acme,waits"; }; };)");
  work.write_module("waits.c", R"(#include <linux/platform_device.h>
    static int probe(struct platform_device *p) { return dev_err_probe(&p->dev, -EPROBE_DEFER, "no tide\n"); }
    static const struct of_device_id ids[] = {{.compatible = "acme,waits"}, {}};
    static struct platform_driver driver = {.probe = probe, .driver = {.name = "w", .of_match_table = ids}};
    module_platform_driver(driver);)");
  const std::string log =
      work.drydock({"run", "-c", "true", "--overlay", "it.dtso", "-m", "waits.c"}).errors;
  for (const char* part :
       {"/soc/alone@3000000 has no model", "none that was loaded matches \"acme,alone\"",
        "/soc/waits is still deferred: no tide"})
    EXPECT_TRUE(contains(log, part));
  EXPECT_FALSE(contains(work.drydock({"run", "-c", "true"}).errors, " has no "));
}

TEST(Model, ATraceGivesFieldsAndTheDriversLine) {
  const Workspace work;
  const std::string log =
      work.drydock({"run", "-c", "true", "--trace-registers", "ethernet@"}).errors;
  EXPECT_TRUE(contains(log, "(ethernet@20b4000) ECR <- 0x00000001 RESET at "));
  EXPECT_FALSE(contains(log, "CCGR"));
  EXPECT_EQ(work.drydock({"run", "-c", "true", "--trace-registers", "nowhere"}).status, 2);
}

void with_thermometer(const std::function<void(i2c_client&)>& body) {
  on_board({.options = {.overlays = {source_path("templates/drivers/i2c/widget.dtso")},
                        .models = {source_path("templates/models/i2c.cc")}}},
           [&] {
             device* dev = bus_find_device_by_name(&i2c_bus_type, nullptr, "0-0048");
             ASSERT_TRUE(dev);
             body(*to_i2c_client(dev));
           });
}

TEST(I2c, MovesBytesWordsAndBlocksAtTheSpeedOfTheBus) {
  with_thermometer([](i2c_client& chip) {
    EXPECT_STREQ(chip.name, "widget");
    const Time start = now();
    EXPECT_EQ(i2c_smbus_read_byte_data(&chip, 0), 0x5a);
    EXPECT_GE(now() - start, 4 * 9 * 10us);
    EXPECT_EQ(i2c_smbus_write_byte_data(&chip, 1, 0xff), 0);
    for (soc::Value* value : soc::Value::all()) {
      if (value->device().node().name() == "widget@48") value->set(-1000);
    }
    EXPECT_EQ(i2c_smbus_read_word_swapped(&chip, 2), 0xfff0);
    EXPECT_EQ(i2c_smbus_read_word_data(&chip, 2), 0xf0ff);
    std::array<u8, 4> all{};
    EXPECT_EQ(i2c_smbus_read_i2c_block_data(&chip, 0, all.size(), all.data()), 4);
    EXPECT_EQ(all, (std::array<u8, 4>{0x5a, 1, 0xff, 0xf0}));
    EXPECT_EQ(i2c_smbus_write_byte(&chip, 0), 0);
    EXPECT_EQ(i2c_smbus_read_byte(&chip), 0x5a);
    EXPECT_EQ(i2c_smbus_read_byte(&chip), 1);
  });
}

TEST(I2c, AnAddressHasOneClientAndMayHaveNoChip) {
  with_thermometer([](i2c_client& chip) {
    EXPECT_EQ(PTR_ERR(i2c_new_dummy_device(chip.adapter, 0x48)), -EBUSY);
    EXPECT_EQ(PTR_ERR(i2c_new_dummy_device(chip.adapter, 0x80)), -EINVAL);
    const i2c_client* absent = i2c_new_dummy_device(chip.adapter, 0x49);
    EXPECT_EQ(i2c_smbus_read_byte(absent), -ENXIO);
    EXPECT_EQ(i2c_smbus_read_byte_data(&chip, 0), 0x5a);
    device* controller = chip.adapter->dev.parent;
    put_device(&chip.dev);
    device_release_driver(controller);
    EXPECT_FALSE(i2c_get_adapter(0));
  });
}

}  // namespace
}  // namespace drydock::test
