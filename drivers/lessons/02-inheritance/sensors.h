/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

struct sensor {
	const char *name;
	int readings;
};

struct thermometer {
	long millidegrees;
	struct sensor sensor;
};

struct battery {
	int millivolts;
};

struct weather_station {
	char place[24];
	struct thermometer outside;
	struct battery battery;
};

struct sensor *thermometer_as_sensor(struct thermometer *thermometer);
struct thermometer *to_thermometer(struct sensor *sensor);
struct weather_station *station_of_sensor(struct sensor *sensor);
struct weather_station *station_of_battery(struct battery *battery);
