/* Metric prefixes, and conversions between units. */
#pragma once

#include "linux/math.h"

#define PETA  1000000000000000ULL
#define TERA  1000000000000ULL
#define GIGA  1000000000UL
#define MEGA  1000000UL
#define KILO  1000UL
#define HECTO 100UL
#define DECA  10UL
#define DECI  10UL
#define CENTI 100UL
#define MILLI 1000UL
#define MICRO 1000000UL
#define NANO  1000000000UL
#define PICO  1000000000000ULL

#define NANOHZ_PER_HZ		NANO
#define MICROHZ_PER_HZ		MICRO
#define MILLIHZ_PER_HZ		MILLI
#define HZ_PER_KHZ		KILO
#define KHZ_PER_MHZ		KILO
#define HZ_PER_MHZ		MEGA
#define MILLIWATT_PER_WATT	MILLI
#define MICROWATT_PER_MILLIWATT MILLI
#define MICROWATT_PER_WATT	MICRO

#define MILLIDEGREE_PER_DEGREE	   1000
#define MILLIDEGREE_PER_DECIDEGREE 100
#define ABSOLUTE_ZERO_MILLICELSIUS (-273150)

#define milli_kelvin_to_millicelsius(t) ((long)(t) + ABSOLUTE_ZERO_MILLICELSIUS)
#define millicelsius_to_milli_kelvin(t) ((long)(t) - ABSOLUTE_ZERO_MILLICELSIUS)
#define kelvin_to_millicelsius(t)	milli_kelvin_to_millicelsius((t) * 1000L)
#define deci_kelvin_to_millicelsius(t)	milli_kelvin_to_millicelsius((t) * 100L)
#define millicelsius_to_kelvin(t)	DIV_ROUND_CLOSEST(millicelsius_to_milli_kelvin(t), 1000L)
#define millicelsius_to_deci_kelvin(t)	DIV_ROUND_CLOSEST(millicelsius_to_milli_kelvin(t), 100L)
#define kelvin_to_celsius(t)		DIV_ROUND_CLOSEST(kelvin_to_millicelsius(t), 1000L)
#define celsius_to_kelvin(t)		millicelsius_to_kelvin((t) * 1000L)
