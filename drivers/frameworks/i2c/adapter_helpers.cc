// What the drivers of adapters share: bus timings, recovery of a stuck bus, and being a target.
#include "drivers/frameworks/i2c/i2c.h"
#include "linux/delay.h"
#include "linux/gpio/consumer.h"
#include "linux/pinctrl/consumer.h"

namespace drydock {
namespace {

constexpr int kRecoveryClocks = 9;
constexpr unsigned kHalfClockUs = 5;

i2c_bus_recovery_info& recovery_of(const i2c_adapter* adapter) {
  return *adapter->bus_recovery_info;
}

// 1 or 0, or an error if it cannot be told.
int is_bus_free(i2c_adapter* adapter) {
  const i2c_bus_recovery_info& info = recovery_of(adapter);
  return info.get_bus_free ? info.get_bus_free(adapter)
         : info.get_sda    ? info.get_sda(adapter)
                           : -EOPNOTSUPP;
}

// Each clock ends as a stop does, so that a chip which was in the middle of a write gives that up.
int clock_until_free(i2c_adapter* adapter) {
  const i2c_bus_recovery_info& info = recovery_of(adapter);
  const auto drive = [&](int level) {
    info.set_scl(adapter, level);
    udelay(kHalfClockUs);
    if (info.set_sda) info.set_sda(adapter, level);
  };
  drive(1);
  for (int i = 0; i < kRecoveryClocks; ++i) {
    if (!info.get_scl(adapter)) return -EBUSY;
    drive(0);
    drive(1);
    if (is_bus_free(adapter) > 0) return 0;
  }
  return is_bus_free(adapter) ? 0 : -EBUSY;
}

int find_lines(device& dev, i2c_bus_recovery_info& info) {
  if (info.pinctrl && !info.pins_default)
    info.pins_default = pinctrl_lookup_state(info.pinctrl, PINCTRL_STATE_DEFAULT);
  if (info.pinctrl && !info.pins_gpio) info.pins_gpio = pinctrl_lookup_state(info.pinctrl, "gpio");
  if (IS_ERR_OR_NULL(info.pins_default) || IS_ERR_OR_NULL(info.pins_gpio)) info.pinctrl = nullptr;
  if (info.recover_bus && info.recover_bus != i2c_generic_scl_recovery) return 0;
  for (const auto& [line, name] :
       {std::pair(&info.scl_gpiod, "scl"), std::pair(&info.sda_gpiod, "sda")}) {
    gpio_desc* found = *line ? *line : devm_gpiod_get(&dev, name, GPIOD_OUT_HIGH_OPEN_DRAIN);
    if (PTR_ERR(found) == -EPROBE_DEFER) return -EPROBE_DEFER;
    if (!IS_ERR(found)) *line = found;
  }
  return 0;
}

}  // namespace

int prepare_recovery(i2c_adapter& adapter) {
  if (!adapter.bus_recovery_info) return 0;
  i2c_bus_recovery_info& info = recovery_of(&adapter);
  if (const int error = find_lines(adapter.dev, info)) return error;
  if (info.scl_gpiod) {
    info.recover_bus = i2c_generic_scl_recovery;
    info.get_scl = [](i2c_adapter* bus) {
      return gpiod_get_value_cansleep(recovery_of(bus).scl_gpiod);
    };
    info.set_scl = [](i2c_adapter* bus, int level) {
      gpiod_set_value_cansleep(recovery_of(bus).scl_gpiod, level);
    };
  }
  if (info.sda_gpiod) {
    info.get_sda = [](i2c_adapter* bus) {
      return gpiod_get_value_cansleep(recovery_of(bus).sda_gpiod);
    };
    info.set_sda = [](i2c_adapter* bus, int level) {
      gpiod_set_value_cansleep(recovery_of(bus).sda_gpiod, level);
    };
  }
  if (!info.recover_bus ||
      (info.recover_bus == i2c_generic_scl_recovery && (!info.get_scl || !info.set_scl)))
    adapter.bus_recovery_info = nullptr;
  return 0;
}

int i2c_recover_bus(i2c_adapter* adapter) {
  return adapter->bus_recovery_info ? recovery_of(adapter).recover_bus(adapter) : -EBUSY;
}

int i2c_generic_scl_recovery(i2c_adapter* adapter) {
  const i2c_bus_recovery_info& info = recovery_of(adapter);
  if (info.prepare_recovery) info.prepare_recovery(adapter);
  if (info.pinctrl) pinctrl_select_state(info.pinctrl, info.pins_gpio);
  const int error = clock_until_free(adapter);
  if (info.unprepare_recovery) info.unprepare_recovery(adapter);
  if (info.pinctrl) pinctrl_select_state(info.pinctrl, info.pins_default);
  return error;
}

void i2c_parse_fw_timings(device* dev, i2c_timings* timings, bool use_defaults) {
  const auto read = [=](const char* name, u32& value, u32 usual) {
    if (device_property_read_u32(dev, name, &value) && use_defaults) value = usual;
  };
  read("clock-frequency", timings->bus_freq_hz, I2C_MAX_STANDARD_MODE_FREQ);
  // The defaults are the most that the I2C specification allows at that speed.
  const u32 hertz = timings->bus_freq_hz;
  read("i2c-scl-rising-time-ns", timings->scl_rise_ns,
       hertz <= I2C_MAX_STANDARD_MODE_FREQ ? 1000
       : hertz <= I2C_MAX_FAST_MODE_FREQ   ? 300
                                           : 120);
  read("i2c-scl-falling-time-ns", timings->scl_fall_ns,
       hertz <= I2C_MAX_FAST_MODE_FREQ ? 300 : 120);
  read("i2c-scl-internal-delay-ns", timings->scl_int_delay_ns, 0);
  read("i2c-sda-falling-time-ns", timings->sda_fall_ns, timings->scl_fall_ns);
  read("i2c-sda-hold-time-ns", timings->sda_hold_ns, 0);
  read("i2c-digital-filter-width-ns", timings->digital_filter_width_ns, 0);
  read("i2c-analog-filter-cutoff-frequency", timings->analog_filter_cutoff_freq_hz, 0);
}

int i2c_slave_register(i2c_client* client, i2c_slave_cb_t callback) {
  if (!client->adapter->algo->reg_slave) return -EOPNOTSUPP;
  client->slave_cb = callback;
  const int error = client->adapter->algo->reg_slave(client);
  if (error) client->slave_cb = nullptr;
  return error;
}

int i2c_slave_unregister(i2c_client* client) {
  const int error =
      client->adapter->algo->unreg_slave ? client->adapter->algo->unreg_slave(client) : -EOPNOTSUPP;
  if (!error) client->slave_cb = nullptr;
  return error;
}

const char* i2c_freq_mode_string(u32 hertz) {
  switch (hertz) {
    case I2C_MAX_STANDARD_MODE_FREQ: return "Standard Mode (100 kHz)";
    case I2C_MAX_FAST_MODE_FREQ: return "Fast Mode (400 kHz)";
    case I2C_MAX_FAST_MODE_PLUS_FREQ: return "Fast Mode Plus (1.0 MHz)";
    case I2C_MAX_TURBO_MODE_FREQ: return "Turbo Mode (1.4 MHz)";
    case I2C_MAX_HIGH_SPEED_MODE_FREQ: return "High Speed Mode (3.4 MHz)";
    case I2C_MAX_ULTRA_FAST_MODE_FREQ: return "Ultra Fast Mode (5.0 MHz)";
    default: return "Unknown Mode";
  }
}

}  // namespace drydock
