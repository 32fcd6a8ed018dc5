/* Sensors, as /sys/class/hwmon shows them: in millidegrees, millivolts, milliamperes and
 * microwatts. */
#pragma once

#include "linux/bitops.h"
#include "linux/device.h"

/*
 * What each type of sensor can have. The entry input, INPUT of a temperature stands for the
 * attribute hwmon_temp_input, its bit HWMON_T_INPUT and the file tempN_input.
 */
/* clang-format off */
#define __HWMON_CHIP(F, t, l) \
	F(t, l, temp_reset_history, TEMP_RESET_HISTORY) \
	F(t, l, in_reset_history, IN_RESET_HISTORY) \
	F(t, l, curr_reset_history, CURR_RESET_HISTORY) \
	F(t, l, power_reset_history, POWER_RESET_HISTORY) F(t, l, register_tz, REGISTER_TZ) \
	F(t, l, update_interval, UPDATE_INTERVAL) F(t, l, alarms, ALARMS) \
	F(t, l, samples, SAMPLES) F(t, l, curr_samples, CURR_SAMPLES) \
	F(t, l, in_samples, IN_SAMPLES) F(t, l, power_samples, POWER_SAMPLES) \
	F(t, l, temp_samples, TEMP_SAMPLES) F(t, l, beep_enable, BEEP_ENABLE) F(t, l, pec, PEC)
#define __HWMON_TEMP(F, t, l) \
	F(t, l, enable, ENABLE) F(t, l, input, INPUT) F(t, l, type, TYPE) F(t, l, lcrit, LCRIT) \
	F(t, l, lcrit_hyst, LCRIT_HYST) F(t, l, min, MIN) F(t, l, min_hyst, MIN_HYST) \
	F(t, l, max, MAX) F(t, l, max_hyst, MAX_HYST) F(t, l, crit, CRIT) \
	F(t, l, crit_hyst, CRIT_HYST) F(t, l, emergency, EMERGENCY) \
	F(t, l, emergency_hyst, EMERGENCY_HYST) F(t, l, alarm, ALARM) \
	F(t, l, lcrit_alarm, LCRIT_ALARM) F(t, l, min_alarm, MIN_ALARM) \
	F(t, l, max_alarm, MAX_ALARM) F(t, l, crit_alarm, CRIT_ALARM) \
	F(t, l, emergency_alarm, EMERGENCY_ALARM) F(t, l, fault, FAULT) F(t, l, offset, OFFSET) \
	F(t, l, label, LABEL) F(t, l, lowest, LOWEST) F(t, l, highest, HIGHEST) \
	F(t, l, reset_history, RESET_HISTORY) F(t, l, rated_min, RATED_MIN) \
	F(t, l, rated_max, RATED_MAX) F(t, l, beep, BEEP)
#define __HWMON_CURR(F, t, l) \
	F(t, l, enable, ENABLE) F(t, l, input, INPUT) F(t, l, min, MIN) F(t, l, max, MAX) \
	F(t, l, lcrit, LCRIT) F(t, l, crit, CRIT) F(t, l, average, AVERAGE) \
	F(t, l, lowest, LOWEST) F(t, l, highest, HIGHEST) F(t, l, reset_history, RESET_HISTORY) \
	F(t, l, label, LABEL) F(t, l, alarm, ALARM) F(t, l, min_alarm, MIN_ALARM) \
	F(t, l, max_alarm, MAX_ALARM) F(t, l, lcrit_alarm, LCRIT_ALARM) \
	F(t, l, crit_alarm, CRIT_ALARM) F(t, l, rated_min, RATED_MIN) \
	F(t, l, rated_max, RATED_MAX) F(t, l, beep, BEEP)
#define __HWMON_POWER(F, t, l) \
	F(t, l, enable, ENABLE) F(t, l, average, AVERAGE) \
	F(t, l, average_interval, AVERAGE_INTERVAL) \
	F(t, l, average_interval_max, AVERAGE_INTERVAL_MAX) \
	F(t, l, average_interval_min, AVERAGE_INTERVAL_MIN) \
	F(t, l, average_highest, AVERAGE_HIGHEST) F(t, l, average_lowest, AVERAGE_LOWEST) \
	F(t, l, average_max, AVERAGE_MAX) F(t, l, average_min, AVERAGE_MIN) \
	F(t, l, input, INPUT) F(t, l, input_highest, INPUT_HIGHEST) \
	F(t, l, input_lowest, INPUT_LOWEST) F(t, l, reset_history, RESET_HISTORY) \
	F(t, l, accuracy, ACCURACY) F(t, l, cap, CAP) F(t, l, cap_hyst, CAP_HYST) \
	F(t, l, cap_max, CAP_MAX) F(t, l, cap_min, CAP_MIN) F(t, l, min, MIN) F(t, l, max, MAX) \
	F(t, l, crit, CRIT) F(t, l, lcrit, LCRIT) F(t, l, label, LABEL) F(t, l, alarm, ALARM) \
	F(t, l, cap_alarm, CAP_ALARM) F(t, l, min_alarm, MIN_ALARM) \
	F(t, l, max_alarm, MAX_ALARM) F(t, l, lcrit_alarm, LCRIT_ALARM) \
	F(t, l, crit_alarm, CRIT_ALARM) F(t, l, rated_min, RATED_MIN) \
	F(t, l, rated_max, RATED_MAX)
#define __HWMON_ENERGY(F, t, l) \
	F(t, l, enable, ENABLE) F(t, l, input, INPUT) F(t, l, label, LABEL)
#define __HWMON_HUMIDITY(F, t, l) \
	F(t, l, enable, ENABLE) F(t, l, input, INPUT) F(t, l, label, LABEL) F(t, l, min, MIN) \
	F(t, l, min_hyst, MIN_HYST) F(t, l, max, MAX) F(t, l, max_hyst, MAX_HYST) \
	F(t, l, alarm, ALARM) F(t, l, fault, FAULT) F(t, l, rated_min, RATED_MIN) \
	F(t, l, rated_max, RATED_MAX) F(t, l, min_alarm, MIN_ALARM) \
	F(t, l, max_alarm, MAX_ALARM)
#define __HWMON_FAN(F, t, l) \
	F(t, l, enable, ENABLE) F(t, l, input, INPUT) F(t, l, label, LABEL) F(t, l, min, MIN) \
	F(t, l, max, MAX) F(t, l, div, DIV) F(t, l, pulses, PULSES) F(t, l, target, TARGET) \
	F(t, l, alarm, ALARM) F(t, l, min_alarm, MIN_ALARM) F(t, l, max_alarm, MAX_ALARM) \
	F(t, l, fault, FAULT) F(t, l, beep, BEEP)
#define __HWMON_PWM(F, t, l) \
	F(t, l, input, INPUT) F(t, l, enable, ENABLE) F(t, l, mode, MODE) F(t, l, freq, FREQ) \
	F(t, l, auto_channels_temp, AUTO_CHANNELS_TEMP)
#define __HWMON_INTRUSION(F, t, l) \
	F(t, l, alarm, ALARM) F(t, l, beep, BEEP)
#define __HWMON_IN(F, t, l) \
	F(t, l, enable, ENABLE) F(t, l, input, INPUT) F(t, l, min, MIN) F(t, l, max, MAX) \
	F(t, l, lcrit, LCRIT) F(t, l, crit, CRIT) F(t, l, average, AVERAGE) \
	F(t, l, lowest, LOWEST) F(t, l, highest, HIGHEST) F(t, l, reset_history, RESET_HISTORY) \
	F(t, l, label, LABEL) F(t, l, alarm, ALARM) F(t, l, min_alarm, MIN_ALARM) \
	F(t, l, max_alarm, MAX_ALARM) F(t, l, lcrit_alarm, LCRIT_ALARM) \
	F(t, l, crit_alarm, CRIT_ALARM) F(t, l, rated_min, RATED_MIN) \
	F(t, l, rated_max, RATED_MAX) F(t, l, beep, BEEP) F(t, l, fault, FAULT)
/* clang-format on */

#define __hwmon_attribute(type, letter, name, bit) hwmon_##type##_##name,
#define __hwmon_bit(type, letter, name, bit) HWMON_##letter##_##bit = 1U << hwmon_##type##_##name,
#define __hwmon_declare(list, type, letter)                                      \
	enum hwmon_##type##_attributes{ list(__hwmon_attribute, type, letter) }; \
	enum { list(__hwmon_bit, type, letter) }

API_BEGIN
enum hwmon_sensor_types {
	hwmon_chip,
	hwmon_temp,
	hwmon_in,
	hwmon_curr,
	hwmon_power,
	hwmon_energy,
	hwmon_energy64,
	hwmon_humidity,
	hwmon_fan,
	hwmon_pwm,
	hwmon_intrusion,
	hwmon_max
};

__hwmon_declare(__HWMON_CHIP, chip, C);
__hwmon_declare(__HWMON_TEMP, temp, T);
__hwmon_declare(__HWMON_CURR, curr, C);
__hwmon_declare(__HWMON_POWER, power, P);
__hwmon_declare(__HWMON_ENERGY, energy, E);
__hwmon_declare(__HWMON_HUMIDITY, humidity, H);
__hwmon_declare(__HWMON_FAN, fan, F);
__hwmon_declare(__HWMON_PWM, pwm, PWM);
__hwmon_declare(__HWMON_INTRUSION, intrusion, INTRUSION);
__hwmon_declare(__HWMON_IN, in, I);

struct hwmon_ops {
	/* Gives the file's mode, or 0 to leave it out. */
	umode_t (*is_visible)(const void *data, enum hwmon_sensor_types type, u32 attribute,
			      int channel);
	int (*read)(struct device *dev, enum hwmon_sensor_types type, u32 attribute, int channel,
		    long *value);
	int (*read_string)(struct device *dev, enum hwmon_sensor_types type, u32 attribute,
			   int channel, const char **label);
	int (*write)(struct device *dev, enum hwmon_sensor_types type, u32 attribute, int channel,
		     long value);
};

struct hwmon_channel_info {
	enum hwmon_sensor_types type;
	const u32 *config; /* The bits of each channel, and then 0. */
};

struct hwmon_chip_info {
	const struct hwmon_ops *ops;
	const struct hwmon_channel_info *const *info;
};

/* The new device has @data as its driver data. ERR_PTR() on failure. */
struct device *hwmon_device_register_with_info(struct device *parent, const char *name, void *data,
					       const struct hwmon_chip_info *chip,
					       const struct attribute_group **groups);
struct device *devm_hwmon_device_register_with_info(struct device *parent, const char *name,
						    void *data, const struct hwmon_chip_info *chip,
						    const struct attribute_group **groups);
void hwmon_device_unregister(struct device *dev);

/* Wakes those who poll that file. */
int hwmon_notify_event(struct device *dev, enum hwmon_sensor_types type, u32 attribute,
		       int channel);

static inline bool hwmon_is_bad_char(char character)
{
	return character && strchr("-* \t\n", character);
}
/* A copy with '_' for each such character, or an ERR_PTR(). */
char *devm_hwmon_sanitize_name(struct device *dev, const char *name);
API_END

#define hwmon_device_register(parent) \
	hwmon_device_register_with_info(parent, NULL, NULL, NULL, NULL)
#define hwmon_device_register_with_groups(parent, name, data, groups) \
	hwmon_device_register_with_info(parent, name, data, NULL, groups)
#define devm_hwmon_device_register_with_groups(parent, name, data, groups) \
	devm_hwmon_device_register_with_info(parent, name, data, NULL, groups)

#define HWMON_CHANNEL_INFO(kind, ...) \
	(&(const struct hwmon_channel_info){ hwmon_##kind, (const u32[]){ __VA_ARGS__, 0 } })
