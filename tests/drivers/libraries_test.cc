// The libraries that a subsystem offers its drivers, over chips that the tests make up.
#include <fmt/core.h>

#include "kernel/model/model.h"
#include "linux/gpio/consumer.h"
#include "linux/input/matrix_keypad.h"
#include "linux/interrupt.h"
#include "linux/led-class-flash.h"
#include "linux/mdio.h"
#include "linux/mman.h"
#include "linux/pm_runtime.h"
#include "linux/regmap.h"
#include "linux/spi/spi-mem.h"
#include "linux/spi/spi_bitbang.h"
#include "linux/uaccess.h"
#include "tests/drivers/devices.h"
#include "tests/fs/process.h"

namespace drydock::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* kOverlay = R"(/dts-v1/; /plugin/;
&fec2 { mdio { switch@9 { compatible = "test,switch"; reg = <9>; }; }; };
&{/} {
  provider { compatible = "test,provider"; alert-gpios = <&gpio2 20 0>; };
  consumer {
    compatible = "test,consumer";
    keypad,num-rows = <2>;
    keypad,num-columns = <3>;
    linux,keymap = <0x0000001e 0x01020030>;
  };
};)";

// What the made-up chip has been asked to do.
std::string trail;

int note(const char* what, unsigned value) {
  trail += fmt::format("{}:{} ", what, value);
  return 0;
}

TEST(FlashLed, TakesTheNearestSettingAndHoldsItBackWhileSuspended) {
  with_devices(kOverlay, [](device* provider, device*) {
    static constexpr led_flash_ops kOps{
        .flash_brightness_set = [](led_classdev_flash*, u32 value) { return note("uA", value); },
        .strobe_set = [](led_classdev_flash*, bool on) { return note("strobe", on); },
        .timeout_set = [](led_classdev_flash*, u32 value) { return note("us", value); }};
    led_classdev_flash flash{
        {.name = "flash", .flags = LED_DEV_CAP_FLASH}, &kOps, {100, 1000, 300}, {10, 50, 10}};
    EXPECT_EQ(led_classdev_flash_register(provider, &flash), -EINVAL);
    flash.led_cdev.brightness_set_blocking = [](led_classdev*, led_brightness) { return 0; };
    ASSERT_EQ(led_classdev_flash_register(provider, &flash), 0);
    for (const u32 wanted : {0U, 549U, 550U, U32_MAX}) led_set_flash_brightness(&flash, wanted);
    EXPECT_EQ(std::exchange(trail, {}), "uA:100 uA:400 uA:700 uA:1000 ");
    led_classdev_suspend(&flash.led_cdev);
    EXPECT_EQ(led_set_flash_timeout(&flash, 28), 0);
    EXPECT_EQ(trail, "");
    led_classdev_resume(&flash.led_cdev);
    EXPECT_EQ(trail, "uA:1000 us:30 ");
    led_classdev_flash_unregister(&flash);
  });
}

TEST(SpiMemory, RunsAnOperationAsPlainTransfers) {
  on_board([] {
    spi_mem eeprom{to_spi_device(bus_find_device_by_name(&spi_bus_type, nullptr, "spi0.0"))};
    auto* bytes = static_cast<char*>(kmemdup("abc", 4, GFP_KERNEL));
    const auto access = [&](u16 opcode, u64 address, spi_mem_data_dir direction, u8 wires) {
      const spi_mem_op op{
          .cmd = {1, 1, 0, opcode},
          .addr = {2, 1, 0, address},
          .data = {.buswidth = wires, .dir = direction, .nbytes = 3, .buf = {bytes}}};
      return spi_mem_exec_op(&eeprom, &op);
    };
    const spi_mem_op enable_writing{.cmd = {1, 1, 0, 6}};
    ASSERT_EQ(spi_mem_exec_op(&eeprom, &enable_writing), 0);
    ASSERT_EQ(access(2, 0x100, SPI_MEM_DATA_OUT, 1), 0);
    advance(10ms);
    ASSERT_EQ(access(3, 0xff, SPI_MEM_DATA_IN, 1), 0);
    EXPECT_STREQ(bytes, "\377ab");
    EXPECT_EQ(access(3, 0, SPI_MEM_DATA_IN, 4), -EOPNOTSUPP);
    kfree(bytes);
  });
}

TEST(SpiBitbang, ShiftsEachWordWhileTheChipIsSelected) {
  with_devices(kOverlay, [](device* provider, device*) {
    spi_controller* host = spi_alloc_host(provider, sizeof(spi_bitbang));
    host->num_chipselect = 1;
    auto& bitbang = *static_cast<spi_bitbang*>(spi_controller_get_devdata(host));
    bitbang.ctlr = host;
    bitbang.chipselect = [](spi_device*, int active) { note("select", active); };
    bitbang.txrx_word[SPI_MODE_1] = [](spi_device*, unsigned half_period, u32 word, u8 bits,
                                       unsigned) {
      EXPECT_EQ(half_period, 500);
      note(bits == 12 ? "word" : "byte", word);
      return word + 1;
    };
    ASSERT_EQ(spi_bitbang_start(&bitbang), 0);
    spi_board_info info{.modalias = "chip", .max_speed_hz = 1'000'000};
    EXPECT_FALSE(spi_new_device(host, &info));
    info.mode = SPI_MODE_1;
    spi_device* chip = spi_new_device(host, &info);
    ASSERT_TRUE(chip);
    trail.clear();
    u16 words[]{1000, 2000};
    spi_transfer transfer{.tx_buf = words, .rx_buf = words, .len = sizeof(words)};
    transfer.bits_per_word = 12;
    EXPECT_EQ(spi_sync_transfer(chip, &transfer, 1), 0);
    EXPECT_EQ(trail, "select:1 word:1000 word:2000 select:0 ");
    EXPECT_EQ(words[1], 2001);
    spi_bitbang_stop(&bitbang);
    spi_controller_put(host);
  });
}

// Two banks of lines. Writing to the status clears its bits.
enum AlertRegister : u8 { kStatus = 2, kMask = 4 };
std::array<unsigned, 6> alerts;

regmap* map_alerts(device* dev) {
  static const regmap_config kConfig{
      .reg_bits = 8,
      .val_bits = 8,
      .reg_read = [](void*, unsigned reg, unsigned* value) { return *value = alerts.at(reg), 0; },
      .reg_write =
          [](void*, unsigned reg, unsigned value) {
            return alerts.at(reg) = reg < kMask ? alerts.at(reg) & ~value : value, 0;
          }};
  return regmap_init(dev, nullptr, nullptr, &kConfig);
}

TEST(RegmapInterrupts, ServeAndAcknowledgeTheLinesThatAreWanted) {
  with_devices(kOverlay, [](device* provider, device*) {
    static constexpr regmap_irq kLines[]{{0, BIT(0)}, {1, BIT(2)}, {1, BIT(3)}};
    static constexpr regmap_irq_chip kLayout{.name = "alerts",
                                             .status_base = kStatus,
                                             .mask_base = kMask,
                                             .ack_base = kStatus,
                                             .init_ack_masked = true,
                                             .num_regs = 2,
                                             .irqs = kLines,
                                             .num_irqs = 3};
    regmap* map = map_alerts(provider);
    gpio_desc* alert = gpiod_get(provider, "alert", GPIOD_IN);
    const int parent = gpiod_to_irq(alert);
    regmap_irq_chip_data* added = nullptr;
    alerts[kStatus] = BIT(0);
    ASSERT_EQ(regmap_add_irq_chip(map, parent, IRQF_TRIGGER_RISING, 0, &kLayout, &added), 0);
    EXPECT_EQ(alerts, (std::array<unsigned, 6>{0, 0, 0, 0, 1, 0xc}));
    const int irq = regmap_irq_get_virq(added, 2);
    ASSERT_EQ(request_threaded_irq(
                  irq, nullptr,
                  [](int, void*) { return note("served", alerts[kStatus + 1]), IRQ_HANDLED; },
                  IRQF_ONESHOT, "third", nullptr),
              0);
    EXPECT_EQ(alerts[kMask + 1], BIT(2));
    alerts[kStatus + 1] = 0xc;
    // The bank reads its own pad, so driving that makes the edge.
    gpiod_direction_output_raw(alert, 1);
    advance(1ms);
    EXPECT_EQ(trail, "served:4 ");
    free_irq(irq, nullptr);
    EXPECT_EQ(alerts, (std::array<unsigned, 6>{0, 0, 0, 0, 1, 0xc}));
    regmap_del_irq_chip(parent, added);
    gpiod_put(alert);
    regmap_exit(map);
  });
}

TEST(Keypad, HasTheKeysOfItsNodeUntilTheUserChangesThem) {
  with_devices(kOverlay, [](device*, device* consumer) {
    unsigned rows = 0;
    unsigned columns = 0;
    ASSERT_EQ(matrix_keypad_parse_properties(consumer, &rows, &columns), 0);
    input_dev* keypad = input_allocate_device();
    keypad->dev.parent = consumer;
    std::array<unsigned short, 8> table{};
    EXPECT_EQ(matrix_keypad_build_keymap(nullptr, nullptr, 1, columns, table.data(), keypad),
              -EINVAL);
    ASSERT_EQ(matrix_keypad_build_keymap(nullptr, nullptr, rows, columns, table.data(), keypad), 0);
    EXPECT_EQ(table, (std::array<unsigned short, 8>{KEY_A, 0, 0, 0, 0, 0, KEY_B, 0}));
    ASSERT_EQ(input_register_device(keypad), 0);
    input_report_key(keypad, KEY_B, 1);
    EXPECT_TRUE(test_bit(KEY_B, keypad->key));
    init_file_systems();
    in_child([] {
      const unsigned change[]{6, KEY_C};
      const long page =
          sys_mmap(0, PAGE_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
      ASSERT_EQ(copy_to_user(reinterpret_cast<void*>(page), change, sizeof(change)), 0);
      EXPECT_EQ(sys_ioctl(sys_open("/dev/input/event1", O_RDONLY), EVIOCSKEYCODE, page), 0);
    });
    EXPECT_EQ(table[6], KEY_C);
    EXPECT_TRUE(test_bit(KEY_C, keypad->keybit));
    EXPECT_FALSE(test_bit(KEY_B, keypad->keybit) || test_bit(KEY_B, keypad->key));
    input_unregister_device(keypad);
  });
}

TEST(Mdio, ADriverOfADeviceThatIsNoPhyIsShutDown) {
  with_devices(kOverlay, [](device*, device*) {
    static constexpr of_device_id kMatches[]{{.compatible = "test,switch"}, {}};
    static mdio_driver driver{.mdiodrv = {.driver = {.name = "switch", .of_match_table = kMatches}},
                              .probe = [](mdio_device*) { return 0; },
                              .shutdown = [](mdio_device* chip) { note("down", chip->addr); }};
    ASSERT_EQ(mdio_driver_register(&driver), 0);
    shut_down_devices();
    EXPECT_EQ(trail, "down:9 ");
  });
}

TEST(Autosuspend, OutlastsAResumeThatTakesNoUseAndARefusal) {
  with_devices(kOverlay, [](device* provider, device*) {
    static const dev_pm_ops kOps{.runtime_suspend = [](device* dev) {
      pm_runtime_mark_last_busy(dev);
      return (trail += "asked ") == "asked " ? -EBUSY : 0;
    }};
    static const device_type kType{.pm = &kOps};
    provider->type = &kType;
    pm_runtime_set_autosuspend_delay(provider, 100);
    pm_runtime_use_autosuspend(provider);
    pm_runtime_enable(provider);
    pm_runtime_get_sync(provider);
    pm_runtime_mark_last_busy(provider);
    pm_runtime_put_autosuspend(provider);
    EXPECT_EQ(pm_runtime_resume(provider), 1);
    advance(250ms);
    EXPECT_EQ(trail, "asked asked ");
    EXPECT_TRUE(pm_runtime_suspended(provider));
  });
}

}  // namespace
}  // namespace drydock::test
