// The driver subsystems, through the calls that drivers make.
#include <ctime>
#include <random>

#include "linux/clk-provider.h"
#include "linux/clk.h"
#include "linux/dmapool.h"
#include "linux/genalloc.h"
#include "linux/i2c.h"
#include "linux/interrupt.h"
#include "linux/nvmem-consumer.h"
#include "linux/nvmem-provider.h"
#include "linux/property.h"
#include "linux/pwm.h"
#include "linux/regmap.h"
#include "linux/reset-controller.h"
#include "linux/reset.h"
#include "linux/rtc.h"
#include "linux/spi/spi.h"
#include "tests/drivers/devices.h"

namespace drydock::test {
namespace {

using namespace std::chrono_literals;

constexpr const char* kOverlay = R"(/dts-v1/; /plugin/;
&{/} {
  provider: provider {
    compatible = "test,provider";
    #clock-cells = <0>;
    #reset-cells = <1>;
    #pwm-cells = <3>;
    #address-cells = <1>;
    #size-cells = <1>;
    field: field@2 { reg = <2 2>; bits = <4 8>; };
  };
  consumer {
    compatible = "test,consumer";
    clocks = <&provider>;
    resets = <&provider 3>;
    pwms = <&provider 1 20000 1>;
    nvmem-cells = <&field>;
    nvmem-cell-names = "field";
    steps = <1 2 3>;
    names = "a", "b";
    one { reg = <1>; };
    two { status = "disabled"; };
  };
};)";

struct Registers {
  static Registers& of(void* context) { return *static_cast<Registers*>(context); }
  std::array<unsigned, 16> values{};
  int accesses = 0;
};

regmap* cached_map(Registers& chip) {
  static const regmap_config kConfig{
      .reg_bits = 8,
      .val_bits = 8,
      .max_register = 15,
      .writeable_reg = [](device*, unsigned reg) { return reg != 14; },
      .volatile_reg = [](device*, unsigned reg) { return reg == 15; },
      .reg_read =
          [](void* context, unsigned reg, unsigned* value) {
            ++Registers::of(context).accesses;
            return *value = Registers::of(context).values.at(reg), 0;
          },
      .reg_write =
          [](void* context, unsigned reg, unsigned value) {
            ++Registers::of(context).accesses;
            return Registers::of(context).values.at(reg) = value, 0;
          },
      .cache_type = REGCACHE_MAPLE};
  return regmap_init(nullptr, nullptr, &chip, &kConfig);
}

TEST(Regmap, CachesAllButVolatileRegistersAndEnforcesItsRules) {
  on_board([] {
    Registers chip;
    regmap* map = cached_map(chip);
    unsigned value = 0;
    for (const unsigned reg : {0, 0, 15, 15}) EXPECT_EQ(regmap_read(map, reg, &value), 0);
    EXPECT_EQ(regmap_update_bits(map, 0, 0xf, 0), 0);
    EXPECT_EQ(chip.accesses, 3);
    EXPECT_EQ(regmap_write(map, 14, 1), -EIO);
    EXPECT_EQ(regmap_read(map, 16, &value), -EIO);
    regmap_field* field = regmap_field_alloc(map, REG_FIELD(1, 4, 6));
    EXPECT_EQ(regmap_field_write(field, 0xd), 0);
    EXPECT_EQ(chip.values[1], 0x50);
    regcache_cache_only(map, true);
    EXPECT_EQ(regmap_read(map, 15, &value), -EBUSY);
    regmap_field_free(field);
    regmap_exit(map);
  });
}

TEST(Regmap, RestoresAChipThatLostPowerWhateverWasWrittenMeanwhile) {
  on_board([] {
    Registers chip;
    regmap* map = cached_map(chip);
    std::array<unsigned, 16> expected{};
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): it is to repeat.
    for (unsigned reg = 0; reg < 14; ++reg) regmap_write(map, reg, 0);
    for (int round = 0; round < 40; ++round) {
      const bool off = round % 2;
      regcache_cache_only(map, off);
      if (off) regcache_mark_dirty(map), chip.values = {};
      for (int i = 0; i < 5; ++i) {
        const unsigned reg = random() % 14;
        const unsigned mask = random() & 0xff;
        const unsigned bits = random();
        ASSERT_EQ(regmap_update_bits(map, reg, mask, bits), 0);
        expected.at(reg) = (expected.at(reg) & ~mask) | (bits & mask);
      }
      regcache_cache_only(map, false);
      ASSERT_EQ(regcache_sync(map), 0);
      ASSERT_EQ(chip.values, expected);
    }
    regmap_exit(map);
  });
}

TEST(I2c, SmbusAndRegmapAgreeOnAChipsBytes) {
  on_board([] {
    i2c_client* sensor = to_i2c_client(bus_find_device_by_name(&i2c_bus_type, nullptr, "1-0048"));
    ASSERT_TRUE(sensor);
    EXPECT_EQ(i2c_smbus_read_word_swapped(sensor, 3), 80 << 8);  // The limit, as after reset.
    const regmap_config config{.reg_bits = 8, .val_bits = 16};
    regmap* map = regmap_init_i2c(sensor, &config);
    EXPECT_EQ(regmap_write(map, 3, 0x1280), 0);
    EXPECT_EQ(i2c_smbus_read_word_data(sensor, 3), 0x8012);
    std::array<u8, 2> bytes{};
    EXPECT_EQ(i2c_smbus_read_i2c_block_data(sensor, 3, bytes.size(), bytes.data()), 2);
    EXPECT_EQ(bytes, (std::array<u8, 2>{0x12, 0x80}));
    regmap_exit(map);

    EXPECT_EQ(PTR_ERR(i2c_new_dummy_device(sensor->adapter, 0x48)), -EBUSY);
    i2c_client* absent = i2c_new_dummy_device(sensor->adapter, 0x21);
    EXPECT_EQ(i2c_smbus_read_byte(absent), -ENXIO);
    i2c_unregister_device(absent);
  });
}

TEST(Spi, AnEepromReadsBackShortAndLongMessages) {
  on_board([] {
    spi_device* eeprom = to_spi_device(bus_find_device_by_name(&spi_bus_type, nullptr, "spi0.0"));
    constexpr std::array<u8, 1> kEnableWriting{6};
    constexpr std::array<u8, 6> kWrite{2, 1, 0, 'a', 'b', 'c'};
    constexpr std::array<u8, 3> kRead{3, 1, 0};
    ASSERT_EQ(spi_write_then_read(eeprom, kEnableWriting.data(), 1, nullptr, 0), 0);
    ASSERT_EQ(spi_write_then_read(eeprom, kWrite.data(), kWrite.size(), nullptr, 0), 0);
    EXPECT_EQ(spi_w8r8(eeprom, 5) & 1, 1);  // Busy.
    advance(10ms);
    for (const size_t size : {3, 1000}) {
      std::string read(size, '\0');
      EXPECT_EQ(spi_write_then_read(eeprom, kRead.data(), kRead.size(), read.data(), size), 0);
      EXPECT_EQ(read, "abc" + std::string(size - 3, '\xff'));
    }
  });
}

TEST(Properties, ReadArraysStringsAndAvailableChildren) {
  with_devices(kOverlay, [](device*, device* consumer) {
    std::array<u32, 4> steps{};
    EXPECT_EQ(device_property_count_u32(consumer, "steps"), 3);
    EXPECT_EQ(device_property_read_u32_array(consumer, "steps", steps.data(), 4), -EOVERFLOW);
    EXPECT_EQ(device_property_read_u32_array(consumer, "steps", steps.data(), 3), 0);
    EXPECT_EQ(steps, (std::array<u32, 4>{1, 2, 3}));
    EXPECT_EQ(device_property_match_string(consumer, "names", "b"), 1);
    EXPECT_EQ(device_get_child_node_count(consumer), 1);
  });
}

TEST(Reset, ASharedLineIsAssertedOnlyByItsLastUser) {
  with_devices(kOverlay, [](device* provider, device* consumer) {
    static std::string trail;
    static constexpr reset_control_ops kOps{
        .assert = [](reset_controller_dev*,
                     unsigned long line) { return trail += "+" + std::to_string(line), 0; },
        .deassert = [](reset_controller_dev*,
                       unsigned long line) { return trail += "-" + std::to_string(line), 0; }};
    EXPECT_EQ(PTR_ERR(reset_control_get_shared(consumer, nullptr)), -EPROBE_DEFER);
    reset_controller_dev controller{.ops = &kOps, .of_node = provider->of_node, .nr_resets = 4};
    ASSERT_EQ(reset_controller_register(&controller), 0);
    const std::array users{reset_control_get_shared(consumer, nullptr),
                           reset_control_get_shared(consumer, nullptr)};
    std::ranges::for_each(users, reset_control_deassert);
    reset_control_assert(users[0]);
    EXPECT_EQ(trail, "-3");
    reset_control_assert(users[1]);
    EXPECT_EQ(trail, "-3+3");
    std::ranges::for_each(users, reset_control_put);
    reset_controller_unregister(&controller);
  });
}

TEST(Nvmem, ACellIsItsBitsShiftedDown) {
  with_devices(kOverlay, [](device* provider, device* consumer) {
    std::array<u8, 4> bytes{0, 0, 0x5f, 0xfa};
    nvmem_config config{};
    config.dev = provider;
    config.name = "fuses";
    config.size = bytes.size();
    config.add_legacy_fixed_of_cells = true;
    config.priv = bytes.data();
    config.reg_read = [](void* from, unsigned offset, void* to, size_t size) {
      return memcpy(to, static_cast<u8*>(from) + offset, size), 0;
    };
    u8 value = 0;
    EXPECT_EQ(nvmem_cell_read_u8(consumer, "field", &value), -EPROBE_DEFER);
    nvmem_device* fuses = nvmem_register(&config);
    EXPECT_EQ(nvmem_cell_read_u8(consumer, "field", &value), 0);
    EXPECT_EQ(value, 0xa5);
    nvmem_unregister(fuses);
  });
}

TEST(Pwm, AConsumerStartsFromItsSpecifierAndCannotApplyNonsense) {
  with_devices(kOverlay, [](device* provider, device* consumer) {
    static pwm_state applied;
    static constexpr pwm_ops kOps{.apply = [](pwm_chip*, pwm_device*, const pwm_state* state) {
      return applied = *state, 0;
    }};
    pwm_chip* chip = pwmchip_alloc(provider, 2, 0);
    chip->ops = &kOps;
    ASSERT_EQ(__pwmchip_add(chip, nullptr), 0);
    pwm_device* pwm = pwm_get(consumer, nullptr);
    ASSERT_FALSE(IS_ERR(pwm));
    pwm_state state{};
    pwm_init_state(pwm, &state);
    EXPECT_EQ(pwm_set_relative_duty_cycle(&state, 25, 100), 0);
    state.enabled = true;
    EXPECT_EQ(pwm_apply_might_sleep(pwm, &state), 0);
    EXPECT_EQ(applied.duty_cycle, 5000);
    EXPECT_EQ(applied.polarity, PWM_POLARITY_INVERSED);
    state.duty_cycle = state.period + 1;
    EXPECT_EQ(pwm_apply_might_sleep(pwm, &state), -EINVAL);
    state = {};
    EXPECT_EQ(pwm_apply_might_sleep(pwm, &state), 0);
    EXPECT_FALSE(applied.enabled);
    pwm_put(pwm);
    pwmchip_remove(chip);
    pwmchip_put(chip);
  });
}

TEST(Clocks, ARateIsRoundedByItsProviderAndPassesToItsChildren) {
  with_devices(kOverlay, [](device* provider, device*) {
    static unsigned long hertz = 1000;
    static constexpr clk_ops kOps{
        .recalc_rate = [](clk_hw*, unsigned long) { return hertz; },
        .round_rate = [](clk_hw*, unsigned long rate,
                         unsigned long*) { return static_cast<long>(rate / 1000 * 1000); },
        .set_rate = [](clk_hw*, unsigned long rate, unsigned long) { return hertz = rate, 0; }};
    const clk_init_data init{.name = "synthesizer", .ops = &kOps};
    static clk_hw source{.init = &init};
    ASSERT_EQ(clk_hw_register(provider, &source), 0);
    clk* half = devm_clk_hw_register_fixed_factor(provider, "half", init.name, 0, 1, 2)->clk;
    EXPECT_EQ(clk_round_rate(source.clk, 4321), 4000);
    EXPECT_EQ(clk_get_rate(half), 500);
    EXPECT_EQ(clk_set_rate(source.clk, 4321), 0);
    EXPECT_EQ(clk_get_rate(half), 2000);
  });
}

TEST(Clocks, AChipsFunctionProvidesThroughTheChipAndItsUserMayOutliveIt) {
  with_devices(kOverlay, [](device* provider, device* consumer) {
    const auto add_function = [provider](unsigned long hertz) {
      platform_device* function = platform_device_alloc("function", PLATFORM_DEVID_NONE);
      function->dev.parent = provider;
      EXPECT_EQ(platform_device_add(function), 0);
      clk_hw* output = devm_clk_hw_register_fixed_rate(&function->dev, "output", nullptr, 0, hertz);
      EXPECT_EQ(devm_of_clk_add_hw_provider(&function->dev, of_clk_hw_simple_get, output), 0);
      return function;
    };
    platform_device* first = add_function(1000);
    clk* held = clk_get(consumer, nullptr);
    ASSERT_FALSE(IS_ERR(held));
    EXPECT_EQ(clk_get_rate(held), 1000);
    platform_device_unregister(first);
    platform_device* second = add_function(2000);
    EXPECT_EQ(clk_get_rate(held), 0);
    clk_put(held);
    platform_device_unregister(second);
  });
}

TEST(Helpers, SearchesStopAtTheirLimitAndDisabledWorkDoesNotRun) {
  on_board([] {
    EXPECT_STREQ(strnstr("one two", "two", 7), "two");
    EXPECT_EQ(strnstr("one two", "two", 6), nullptr);
    EXPECT_STREQ(strnchr("one", 9, '\0'), "");
    EXPECT_EQ(strnchr("one", 2, 'e'), nullptr);
    work_struct work{};
    INIT_WORK(&work, [](work_struct*) { ADD_FAILURE() << "it ran"; });
    EXPECT_TRUE(schedule_work(&work));
    EXPECT_TRUE(disable_work_sync(&work));
    EXPECT_FALSE(schedule_work(&work));
    EXPECT_TRUE(enable_work(&work));
    EXPECT_TRUE(schedule_work(&work));
    cancel_work_sync(&work);
  });
}

TEST(Rtc, TheCalendarAgreesWithTheCLibrarys) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): it is to repeat.
  for (int i = 0; i < 2000; ++i) {
    const auto seconds = static_cast<time_t>(random() % (1ULL << 35));
    std::tm expected{};
    gmtime_r(&seconds, &expected);
    rtc_time time{};
    rtc_time64_to_tm(seconds, &time);
    ASSERT_EQ(std::tie(time.tm_year, time.tm_mon, time.tm_mday, time.tm_wday, time.tm_sec),
              std::tie(expected.tm_year, expected.tm_mon, expected.tm_mday, expected.tm_wday,
                       expected.tm_sec));
    ASSERT_EQ(rtc_valid_tm(&time), 0);
    ASSERT_EQ(rtc_tm_to_time64(&time), seconds);
  }
  rtc_time leap_day{.tm_mday = 29, .tm_mon = 1, .tm_year = 200};
  EXPECT_EQ(rtc_valid_tm(&leap_day), -EINVAL);
}

TEST(Pools, DmaBlocksAreAlignedDistinctAndWithinTheirBoundary) {
  with_devices(kOverlay, [](device* provider, device*) {
    dma_pool* pool = dma_pool_create("test", provider, 96, 32, 256);
    std::map<dma_addr_t, void*> blocks;
    for (int i = 0; i < 100; ++i) {
      dma_addr_t handle = 0;
      void* block = dma_pool_zalloc(pool, GFP_KERNEL, &handle);
      EXPECT_EQ(handle % 32, 0);
      EXPECT_EQ(handle / 256, (handle + 95) / 256);
      EXPECT_EQ(blocks.lower_bound(handle - 95), blocks.lower_bound(handle + 96));
      blocks[handle] = block;
    }
    for (const auto& [handle, block] : blocks) dma_pool_free(pool, block, handle);
    dma_pool_destroy(pool);
  });
}

TEST(Pools, AGeneralPoolGivesTheFirstGapThatFits) {
  on_board([] {
    gen_pool* pool = gen_pool_create(4, -1);
    ASSERT_EQ(gen_pool_add_virt(pool, 0x1000, 0x9000, 64, -1), 0);
    EXPECT_EQ(gen_pool_alloc(pool, 1), 0x1000);
    EXPECT_EQ(gen_pool_alloc(pool, 17), 0x1010);
    gen_pool_free(pool, 0x1000, 1);
    EXPECT_EQ(gen_pool_avail(pool), 32);
    EXPECT_EQ(gen_pool_alloc(pool, 32), 0);
    EXPECT_EQ(gen_pool_virt_to_phys(pool, 0x1010), 0x9010);
    gen_pool_free(pool, 0x1010, 17);
    gen_pool_destroy(pool);
  });
}

}  // namespace
}  // namespace drydock::test
