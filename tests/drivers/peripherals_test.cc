// The board's peripherals, under our drivers and under mainline's.
#include <fmt/core.h>

#include "linux/rtc.h"
#include "tests/programs/toolchain.h"
#include "tools/testing/board.h"

namespace drydock::test {
namespace {

constexpr const char* kLedAndButton = R"(
  cd /sys/kernel/debug/models
  echo 1 > /sys/class/leds/green:status/brightness; sleep 0.01; cat leds/led
  echo 0 > /sys/class/leds/green:status/brightness; sleep 0.01; cat leds/led
  dd if=/dev/input/event0 of=/job/event bs=16 count=1 2> /dev/null &
  sleep 0.1; echo 1 > keys/button; wait; echo 0 > keys/button; sleep 0.1
  tail -c 8 /job/event | hexdump -C | head -n 1)";
// EV_KEY, KEY_ENTER, pressed.
constexpr const char* kLitDarkAndPressed =
    "1\n0\n00000000  01 00 1c 00 01 00 00 00                           |........|\n";

// Longer than a page of either EEPROM, and than the ECSPI's FIFO.
std::string pattern() {
  std::string bytes;
  for (int i = 0; bytes.size() < 1500; ++i) bytes += std::to_string(i * i);
  return bytes;
}

std::string round_trip(const std::string& eeprom) {
  return fmt::format("cat pattern > {0}; head -c {1} {0} | cmp - pattern && echo same\n", eeprom,
                     pattern().size());
}

ProcessResult run_script(const std::string& script, const Arguments& more = {}) {
  const Workspace here;
  return here.drydock(
      Arguments{"run", "-c", "set -e\n" + script, here.write("pattern", pattern())} + more);
}

// The status is also that of the checkers.
ProcessResult expect_output(const std::string& script, const std::string& expected,
                            const Arguments& more = {}) {
  ProcessResult result = run_script(script, more);
  EXPECT_EQ(result.output, expected) << result.errors;
  EXPECT_EQ(result.status, 0) << result.errors;
  return result;
}

void expect_reset_when_starved(const Arguments& more = {}) {
  const ProcessResult result = run_script(R"(
    exec 3> /dev/watchdog; sleep 50; echo >&3; sleep 50; echo fed; sleep 20; echo starved)",
                                          more);
  EXPECT_EQ(result.output, "fed\n");
  EXPECT_TRUE(contains(result.errors, "watchdog@20bc000 reset the board"));
  EXPECT_EQ(result.status, 1);
}

// It prints each check that fails.
void expect_nodes_to_work(const char* command, const Arguments& more = {}) {
  for (const Architecture& each : {kArmhf, kArm64}) {
    const Workspace here;
    each.compile(here, source_path("tests/drivers/nodes.c"),
                 {"-static", "-I", source_path("tests/programs/guest")});
    const ProcessResult result = here.drydock(Arguments{"run", "-c", command, "program"} + more);
    EXPECT_EQ(result.output, "done\n") << each << result.errors;
    EXPECT_EQ(result.status, 0) << each << result.errors;
  }
}

TEST(Peripherals, ProgramsUseTheBusTheWatchdogAndTheButton) { expect_nodes_to_work("./program"); }

TEST(Peripherals, AScriptDeletesOnlyTheChipsThatItHasAdded) {
  expect_output(R"(
    cd /sys/bus/i2c/devices; echo part 0x20 > i2c-1/new_device; cat 1-0020/name
    echo 0x20 > i2c-1/delete_device; echo 0x48 > i2c-1/delete_device || ls | grep -E "0020|0048")",
                "part\n1-0048\n");
}

TEST(Peripherals, AnLedCanKeepTheStateThatItIsFoundIn) {
  const Workspace here;
  expect_output(R"(
    cd /sys/bus/platform/drivers/pin_leds; echo lamps > unbind
    cd /sys/class/gpio; echo 33 > export; echo high > gpio33/direction; echo 33 > unexport
    echo lamps > /sys/bus/platform/drivers/pin_leds/bind; cat /sys/class/leds/kept/brightness)",
                "1\n", {"--overlay", here.write("kept.dtso", R"(/dts-v1/; /plugin/; &{/} { lamps {
       compatible = "gpio-leds"; kept { gpios = <&gpio2 1 0>; default-state = "keep"; }; }; };)")});
}

TEST(Peripherals, AnLedAndAButtonWork) { expect_output(kLedAndButton, kLitDarkAndPressed); }

TEST(Peripherals, ATriggerBlinksTheLed) {
  expect_output(R"(
    cd /sys/class/leds/green:status
    echo timer > trigger; echo 100 > delay_on; echo 300 > delay_off
    cd /sys/kernel/debug/models/leds
    sleep 0.05; cat led; sleep 0.2; cat led; sleep 0.2; cat led)",
                "1\n0\n1\n");
}

TEST(Peripherals, TheDmaExampleCopies) {
  expect_output(round_trip("/dev/dma_copy"), "same\n",
                {"-m", source_path("drivers/examples/dma_copy")});
}

TEST(Peripherals, AStarvedWatchdogResetsTheBoard) {
  expect_reset_when_starved();
  expect_output("echo V > /dev/watchdog; sleep 200; echo alive", "alive\n");
}

TEST(Peripherals, AScriptCanClaimAGpioLine) {
  expect_output(R"(
    cd /sys/class/gpio; echo 33 > export; echo high > gpio33/direction
    cat gpio33/value /sys/kernel/debug/models/gpio@20a0000/levels
    echo 33 > unexport; echo 3 2> /dev/null > export || echo "the LED's")",
                "1\n2\nthe LED's\n");
}

TEST(Peripherals, EachClassShowsItsDevicesAndUnwindsAfterAnyFailure) {
  const Arguments chip{"-m", source_path("tests/drivers/classes.c")};
  expect_output(R"(
    head -c 3 /dev/hwrng; echo
    cd /sys/class/leds/lamp; cat multi_index; echo 100 50 > multi_intensity; echo 40 > brightness
    cd /sys/class/hwmon/hwmon0; cat name in0_input in1_input; ls | grep -c ^in
    dd if=/dev/input/event1 bs=16 count=1 2> /dev/null | tail -c 8 | hexdump -C | head -n 1
    cd /; rmmod classes)",
                "rrr\nred blue\nmeter\n40\n20\n2\n"
                "00000000  01 00 1e 00 01 00 00 00                           |........|\n",
                chip);
  const ProcessResult sweep = Workspace().drydock(Arguments{"sweep", "--schedules", "0"} + chip);
  EXPECT_EQ(sweep.status, 0) << sweep.errors;
}

TEST(Peripherals, OurDriversSweepClean) {
  Arguments command{"sweep", "--schedules", "10", "-m", source_path("tests/drivers/bus_user.c")};
  for (const std::string name :
       {"imx_gpio", "pin_leds", "pin_keys", "sdma", "ecspi", "wdog", "imx_i2c", "dma_copy"})
    command = command + Arguments{"-m", data_folder() / "modules" / (name + ".ko")};
  const ProcessResult result = Workspace().drydock(command + Arguments{"-c", R"(
    set -e; cd /sys/kernel/debug/models
    ls /sys/bus/spi/drivers/eeprom_user/spi0.0 /sys/bus/i2c/drivers/sensor_user/1-0048
    echo 1 > /sys/class/leds/green:status/brightness; echo 1 > keys/button; sleep 0.1
    echo hello > /dev/dma_copy; cat /dev/dma_copy
    echo 1 > dma-controller@20ec000/bus_error; echo again > /dev/dma_copy && exit 1
    echo V > /dev/watchdog
    rmmod bus_user dma_copy ecspi sdma imx_i2c pin_keys pin_leds imx_gpio)"});
  EXPECT_EQ(result.status, 0) << result.errors;
  const std::string summary = result.output + result.errors;
  int files = 0;
  for (size_t at = 0; (at = summary.find("% of ", at + 1)) != std::string::npos; ++files)
    EXPECT_GE(std::stoi(summary.substr(at - 3, 3)), 90) << summary;
  EXPECT_EQ(files, 10);
}

class MainlinePeripherals : public MainlineTest {
 protected:
  static fs::path module(const fs::path& file) {
    return build_mainline(file.stem(), {"drivers" / file});
  }
  static Arguments loading(const std::vector<fs::path>& files) {
    Arguments all;
    for (const fs::path& file : files) all = all + Arguments{"-m", module(file)};
    return all;
  }
};

TEST_F(MainlinePeripherals, DmatestPassesOnSeveralChannelsAtOnce) {
  const ProcessResult result = expect_output(
      "cd /sys/module/dmatest/parameters; echo 4 > max_channels; echo 10 > iterations\n"
      "echo 1 > run; sleep 1; rmmod dmatest\n"
      "dmesg | grep -c 'summary 10 tests, 0 failures'",
      "4\n", loading({"dma/virt-dma.c", "dma/imx-sdma.c", "dma/dmatest.c"}));
  EXPECT_LT(result.errors.rfind("Started 1 threads"), result.errors.find("summary"));
}

TEST_F(MainlinePeripherals, DriversWorkOnOurOwnVirtualChannelsAndGpioLibrary) {
  expect_output(std::string(kLedAndButton) + R"(
    cd /sys/module/dmatest/parameters; echo 2 > max_channels; echo 10 > iterations
    echo 1 > run; sleep 1; rmmod dmatest; dmesg | grep -c 'summary 10 tests, 0 failures')",
                std::string(kLitDarkAndPressed) + "2\n",
                loading({"gpio/gpio-mxc.c", "dma/imx-sdma.c", "dma/dmatest.c"}));
}

TEST_F(MainlinePeripherals, ProgramsUseTheClock) {
  expect_nodes_to_work("./program clock", loading({"rtc/rtc-snvs.c"}));
}

TEST_F(MainlinePeripherals, AnLedAndAButtonWork) {
  expect_output(kLedAndButton, kLitDarkAndPressed,
                loading({"gpio/gpio-mmio.c", "gpio/gpio-mxc.c", "leds/leds-gpio.c",
                         "input/keyboard/gpio_keys.c"}));
}

TEST_F(MainlinePeripherals, AnEepromAndAThermometerOnI2cWork) {
  expect_output(round_trip("/sys/bus/i2c/devices/1-0050/eeprom") + R"(
    echo -12500 > /sys/kernel/debug/models/sensor@48/millidegrees; sleep 1
    cat /sys/class/hwmon/hwmon0/temp1_input)",
                "same\n-12500\n",
                loading({"i2c/busses/i2c-imx.c", "misc/eeprom/at24.c", "hwmon/lm75.c"}));
}

TEST_F(MainlinePeripherals, AClockOnI2cRunsOnceItIsSet) {
  on_board({.options = {.modules = {module("i2c/busses/i2c-imx.c"), module("rtc/rtc-ds1307.c")}}},
           [] {
             constexpr time64_t kMinuteBefore2024 = 1'704'067'140;
             rtc_device* clock = rtc_class_open("rtc0");
             ASSERT_TRUE(clock);
             rtc_time time{};
             EXPECT_EQ(rtc_read_time(clock, &time), -EINVAL);
             rtc_time64_to_tm(kMinuteBefore2024, &time);
             ASSERT_EQ(rtc_set_time(clock, &time), 0);
             advance(std::chrono::seconds(3661));
             ASSERT_EQ(rtc_read_time(clock, &time), 0);
             EXPECT_EQ(rtc_tm_to_time64(&time), kMinuteBefore2024 + 3661);
             rtc_class_close(clock);
           });
}

TEST_F(MainlinePeripherals, AnEepromOnSpiReadsBackByPioAndBySdma) {
  const Arguments drivers =
      loading({"dma/virt-dma.c", "dma/imx-sdma.c", "spi/spi-imx.c", "misc/eeprom/at25.c"});
  for (const bool dma : {false, true}) {
    expect_output(round_trip("/sys/bus/spi/devices/spi0.0/eeprom") +
                      "grep dma-controller /proc/interrupts > before; cat "
                      "/sys/bus/spi/devices/spi0.0/eeprom > all\n"
                      "grep dma-controller /proc/interrupts | cmp -s - before || echo sdma",
                  dma ? "same\nsdma\n" : "same\n",
                  drivers + Arguments{"--param", fmt::format("spi_imx.use_dma={:d}", dma)});
  }
}

TEST_F(MainlinePeripherals, AStarvedWatchdogResetsTheBoard) {
  expect_reset_when_starved(loading({"watchdog/imx2_wdt.c"}));
}

TEST_F(MainlinePeripherals, PwmAndTheSecureClockWork) {
  expect_output(R"(
    cd /sys/class/pwm/pwmchip0; echo 0 > export; cd pwm0
    echo 1000000 > period; echo 250000 > duty_cycle; echo 1 > enable
    cd /sys/kernel/debug/models/pwm@2080000; cat period_ns high_ns
    cd /sys/class/rtc/rtc0; sleep 90.5; cat time
    echo +5 > wakealarm; cat wakealarm; sleep 6; cat wakealarm)",
                "1000000\n250000\n00:01:32\n97\n", loading({"pwm/pwm-imx27.c", "rtc/rtc-snvs.c"}));
}

}  // namespace
}  // namespace drydock::test
