// SPDX-License-Identifier: GPL-2.0-only
#include <linux/module.h>
#include <linux/slab.h>

#include "sensors.h"

struct sensor *thermometer_as_sensor(struct thermometer *thermometer)
{
#ifdef STARTING_POINT
	return (struct sensor *)thermometer; /* TASK 1 */
#else
	return &thermometer->sensor;
#endif
}
EXPORT_SYMBOL_GPL(thermometer_as_sensor);

struct thermometer *to_thermometer(struct sensor *sensor)
{
#ifdef STARTING_POINT
	return (struct thermometer *)sensor; /* TASK 2 */
#else
	return (struct thermometer *)((char *)sensor - offsetof(struct thermometer, sensor));
#endif
}
EXPORT_SYMBOL_GPL(to_thermometer);

struct weather_station *station_of_sensor(struct sensor *sensor)
{
#ifdef STARTING_POINT
	return (struct weather_station *)sensor; /* TASK 3 */
#else
	return container_of(sensor, struct weather_station, outside.sensor);
#endif
}
EXPORT_SYMBOL_GPL(station_of_sensor);

struct weather_station *station_of_battery(struct battery *battery)
{
#ifdef STARTING_POINT
	return (struct weather_station *)battery; /* TASK 3 */
#else
	return container_of(battery, struct weather_station, battery);
#endif
}
EXPORT_SYMBOL_GPL(station_of_battery);

/* As so often in the kernel, only pointers to the bases are kept. */
static struct sensor *roof_sensor;
static struct battery *roof_battery;

static int __init sensors_init(void)
{
	struct weather_station *station = kmalloc(sizeof(*station), GFP_KERNEL);

	if (!station)
		return -ENOMEM;
	*station = (struct weather_station){ "the roof", { 21500, { "air" } }, { 3300 } };
	roof_sensor = &station->outside.sensor;
	roof_battery = &station->battery;
	return 0;
}
module_init(sensors_init);

static void __exit sensors_exit(void)
{
	pr_info("%s was measured on %d mV\n", roof_sensor->name, roof_battery->millivolts);
	kfree(container_of(roof_sensor, struct weather_station, outside.sensor));
}
module_exit(sensors_exit);

MODULE_DESCRIPTION("Lesson 2: inheritance");
MODULE_LICENSE("GPL");
