// SPDX-License-Identifier: GPL-2.0-only
#include "../../check.h"
#include "../sensors.h"

static struct weather_station station;

static void require_same(struct kunit *test, const char *function, void *given, void *right)
{
	long error = (char *)given - (char *)right;

	require(test, !error, "%s() gives a pointer %ld bytes %s the right one.", function,
		error < 0 ? -error : error, error < 0 ? "before" : "after");
}

static void task_1_upcast(struct kunit *test)
{
	require_same(test, "thermometer_as_sensor", thermometer_as_sensor(&station.outside),
		     &station.outside.sensor);
}

static void task_2_downcast(struct kunit *test)
{
	require_same(test, "to_thermometer", to_thermometer(&station.outside.sensor),
		     &station.outside);
}

static void task_3_two_levels_and_two_bases(struct kunit *test)
{
	require_same(test, "station_of_sensor", station_of_sensor(&station.outside.sensor),
		     &station);
	require_same(test, "station_of_battery", station_of_battery(&station.battery), &station);
}

LESSON_CHECKS(KUNIT_CASE(task_1_upcast), KUNIT_CASE(task_2_downcast),
	      KUNIT_CASE(task_3_two_levels_and_two_bases));
