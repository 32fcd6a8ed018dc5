// GPIO lines, the pins behind them, and the drivers that use them.
#include <fmt/core.h>

#include "linux/gpio.h"
#include "linux/gpio/consumer.h"
#include "linux/gpio/driver.h"
#include "linux/interrupt.h"
#include "linux/io.h"
#include "linux/pinctrl/consumer.h"
#include "linux/regulator/consumer.h"
#include "tests/drivers/devices.h"

namespace drydock::test {
namespace {

using namespace std::chrono_literals;

constexpr uint32_t kBank2 = 0x020a0000;

constexpr const char* kOverlay = R"(/dts-v1/; /plugin/;
&gpio2 { gpio-ranges = <&iomuxc 0 49 16>, <&iomuxc 16 111 6>, <&iomuxc 30 500 1>; };
&{/} {
  pads: provider { compatible = "test,provider"; };
  rail: rail { compatible = "regulator-fixed"; gpio = <&gpio2 7 1>; enable-active-high; };
  consumer {
    compatible = "test,consumer";
    enable-gpios = <&gpio2 5 1>;
    sense-gpios = <&gpio2 20 0>;
    shared-gpios = <&gpio2 21 6>;
    padless-gpios = <&gpio2 30 0>;
    power-supply = <&rail>;
    gpio-ranges = <&pads 2 10 2>, <&pads 4 10 1>;
  };
};)";

TEST(Gpio, HonoursPolarityAndHasOneOwnerToALine) {
  with_devices(kOverlay, [](device*, device* consumer) {
    gpio_desc* enable = gpiod_get(consumer, "enable", GPIOD_OUT_LOW);
    ASSERT_FALSE(IS_ERR(enable));
    EXPECT_EQ(desc_to_gpio(enable), 37);
    EXPECT_EQ(read_register(kBank2) & BIT(5), BIT(5));
    gpiod_set_value(enable, 1);
    EXPECT_EQ(read_register(kBank2) & BIT(5), 0);
    EXPECT_EQ(gpiod_get_value(enable), 1);
    EXPECT_EQ(PTR_ERR(gpiod_get(consumer, "enable", GPIOD_ASIS)), -EBUSY);
    EXPECT_EQ(PTR_ERR(gpiod_get(consumer, "absent", GPIOD_IN)), -ENOENT);
    EXPECT_EQ(gpiod_get_optional(consumer, "absent", GPIOD_IN), nullptr);
    gpiod_put(enable);
  });
}

TEST(Gpio, ALevelInterruptsThroughTheBanksDomainAndPinsTheDirection) {
  with_devices(kOverlay, [](device*, device* consumer) {
    gpio_desc* sense = gpiod_get(consumer, "sense", GPIOD_IN);
    const int irq = gpiod_to_irq(sense);
    int calls = 0;
    const auto count_and_disable = [](int number, void* count) {
      ++*static_cast<int*>(count);
      disable_irq_nosync(number);
      return IRQ_HANDLED;
    };
    const int present = gpiod_get_value(sense) ? IRQF_TRIGGER_HIGH : IRQF_TRIGGER_LOW;
    ASSERT_EQ(request_irq(irq, count_and_disable, present, "sense", &calls), 0);
    advance(1ms);
    EXPECT_EQ(calls, 1);
    enable_irq(irq);
    advance(1ms);
    EXPECT_EQ(calls, 2);
    ASSERT_EQ(irq_set_irq_type(irq, IRQ_TYPE_EDGE_BOTH), 0);
    enable_irq(irq);
    advance(1ms);
    EXPECT_EQ(calls, 2);
    EXPECT_EQ(gpiod_direction_output(sense, 1), -EIO);
    free_irq(irq, &calls);
    gpiod_put(sense);
  });
}

TEST(Gpio, AnOpenDrainLineCanBePulledLowWhileItInterrupts) {
  with_devices(kOverlay, [](device*, device* consumer) {
    gpio_desc* shared = gpiod_get(consumer, "shared", GPIOD_OUT_HIGH);
    const int irq = gpiod_to_irq(shared);
    ASSERT_EQ(
        request_irq(
            irq, [](int, void*) { return IRQ_HANDLED; }, IRQF_TRIGGER_RISING, "shared", nullptr),
        0);
    gpiod_set_value(shared, 0);
    EXPECT_EQ(gpiod_get_direction(shared), GPIO_LINE_DIRECTION_OUT);
    gpiod_set_value(shared, 1);
    EXPECT_EQ(gpiod_get_direction(shared), GPIO_LINE_DIRECTION_IN);
    free_irq(irq, nullptr);
    gpiod_put(shared);
  });
}

TEST(Gpio, AFixedSupplySwitchesItsLine) {
  with_devices(kOverlay, [](device*, device* consumer) {
    regulator* power = regulator_get(consumer, "power");
    ASSERT_FALSE(IS_ERR(power));
    EXPECT_FALSE(regulator_is_enabled(power));
    ASSERT_EQ(regulator_enable(power), 0);
    EXPECT_EQ(read_register(kBank2) & BIT(7), BIT(7));
    ASSERT_EQ(regulator_disable(power), 0);
    EXPECT_EQ(read_register(kBank2) & BIT(7), 0);
    regulator_put(power);
  });
}

TEST(Gpio, TheLibraryForMemoryMappedChipsDrivesABank) {
  with_devices(kOverlay, [](device* provider, device*) {
    auto* bank = static_cast<char*>(ioremap(kBank2, 0x20));
    for (const unsigned long flags : {0UL, BGPIOF_BIG_ENDIAN}) {
      const u32 bit = flags ? BIT(30) : BIT(1);
      gpio_chip chip{};
      ASSERT_EQ(bgpio_init(&chip, provider, 4, bank + 8, bank, nullptr, bank + 4, nullptr, flags),
                0);
      ASSERT_EQ(gpiochip_add_data(&chip, nullptr), 0);
      gpio_desc* line = gpio_to_desc(chip.base + 1);
      const u32 outputs = read_register(kBank2 + 4);
      ASSERT_EQ(gpiod_direction_output(line, 1), 0);
      EXPECT_EQ(read_register(kBank2 + 4), outputs | bit);
      EXPECT_EQ(read_register(kBank2 + 8) & bit, bit);
      EXPECT_EQ(gpiod_get_value(line), 1);
      gpiod_set_value(line, 0);
      EXPECT_EQ(gpiod_get_value(line), 0);
      ASSERT_EQ(gpiod_direction_input(line), 0);
      EXPECT_EQ(read_register(kBank2 + 4), outputs);
      gpiochip_remove(&chip);
    }
    iounmap(bank);
  });
}

std::string told;

pinctrl_dev* add_pads(device* dev) {
  static constexpr pinctrl_pin_desc kPins[]{PINCTRL_PIN(10, "a"), PINCTRL_PIN(11, "b")};
  static constexpr pinctrl_ops kGroups{.dt_node_to_map = [](pinctrl_dev*, device_node*,
                                                            pinctrl_map**,
                                                            unsigned*) { return -EINVAL; }};
  static constexpr pinmux_ops kMux{
      .gpio_request_enable = [](pinctrl_dev*, pinctrl_gpio_range*,
                                unsigned pin) { return told += fmt::format("take:{} ", pin), 0; },
      .gpio_disable_free = [](pinctrl_dev*, pinctrl_gpio_range*,
                              unsigned pin) { told += fmt::format("free:{} ", pin); },
      .gpio_set_direction =
          [](pinctrl_dev*, pinctrl_gpio_range*, unsigned pin, bool input) {
            return told += fmt::format("{}:{} ", input ? "in" : "out", pin), 0;
          }};
  static constexpr pinconf_ops kSettings{
      .pin_config_set = [](pinctrl_dev*, unsigned pin, unsigned long* configs, unsigned) {
        return told += fmt::format("set:{}={} ", pin, pinconf_to_config_argument(*configs)), 0;
      }};
  static pinctrl_desc desc{"pads", kPins, std::size(kPins), &kGroups, &kMux, &kSettings};
  return devm_pinctrl_register(dev, &desc, nullptr);
}

TEST(Gpio, ALinesUseReachesTheControllerOfItsPin) {
  with_devices(kOverlay, [](device* provider, device* consumer) {
    gpio_chip chip{.parent = consumer,
                   .request = gpiochip_generic_request,
                   .free = gpiochip_generic_free,
                   .direction_input = pinctrl_gpio_direction_input,
                   .set_config = gpiochip_generic_config,
                   .base = 1000,
                   .ngpio = 8};
    EXPECT_EQ(gpiochip_add_data(&chip, nullptr), -EPROBE_DEFER);
    ASSERT_FALSE(IS_ERR(add_pads(provider)));
    ASSERT_EQ(gpiochip_add_data(&chip, nullptr), 0);
    for (const unsigned number : {1000, 1002}) EXPECT_EQ(gpio_request(number, "test"), 0);
    EXPECT_EQ(gpio_request(1004, "on the same pin"), -EINVAL);
    EXPECT_EQ(gpio_request_one(1003, GPIOF_IN, "test"), 0);
    EXPECT_EQ(gpiod_set_debounce(gpio_to_desc(1003), 70), 0);
    for (const unsigned number : {1000, 1002, 1003}) gpio_free(number);
    EXPECT_EQ(told, "take:10 take:11 in:11 set:11=70 free:10 free:11 ");
    gpiochip_remove(&chip);

    EXPECT_EQ(PTR_ERR(gpiod_get(consumer, "padless", GPIOD_IN)), -EINVAL);
    EXPECT_TRUE(contains(kernel_log(), "pin 500 is not one of this controller's"));
  });
}

}  // namespace
}  // namespace drydock::test
