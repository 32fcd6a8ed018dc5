/* LEDs, as /sys/class/leds shows them, and the triggers that can drive them. */
#pragma once

#include "linux/device.h"
#include "linux/property.h"
#include "linux/rwsem.h"
#include "dt-bindings/leds/common.h"

#define LED_MAX_NAME_SIZE 64

#define LED_SUSPENDED		 BIT(0)
#define LED_UNREGISTERING	 BIT(1)
#define LED_CORE_SUSPENDRESUME	 BIT(16) /* It goes dark while the system sleeps. */
#define LED_SYSFS_DISABLE	 BIT(17)
#define LED_DEV_CAP_FLASH	 BIT(18)
#define LED_HW_PLUGGABLE	 BIT(19)
#define LED_PANIC_INDICATOR	 BIT(20)
#define LED_BRIGHT_HW_CHANGED	 BIT(21)
#define LED_RETAIN_AT_SHUTDOWN	 BIT(22) /* It is not turned off as it is unregistered. */
#define LED_INIT_DEFAULT_TRIGGER BIT(23)
#define LED_REJECT_NAME_CONFLICT BIT(24)
#define LED_MULTI_COLOR		 BIT(25)

/* Bits of work_flags. */
#define LED_BLINK_SW	  0
#define LED_BLINK_ONESHOT 1

API_BEGIN
struct gpio_desc;
struct led_trigger;

/* A driver's brightness_get() may give a negative errno as one. */
enum led_brightness {
	__LED_LEAST_ERROR = -MAX_ERRNO,
	LED_OFF = 0,
	LED_ON = 1,
	LED_HALF = 127,
	LED_FULL = 255,
	__LED_MOST = INT_MAX
};
enum led_default_state { LEDS_DEFSTATE_OFF, LEDS_DEFSTATE_ON, LEDS_DEFSTATE_KEEP };

/* The bits of a rule by which a network device lights an LED. */
enum led_trigger_netdev_modes {
	TRIGGER_NETDEV_LINK,
	TRIGGER_NETDEV_LINK_10,
	TRIGGER_NETDEV_LINK_100,
	TRIGGER_NETDEV_LINK_1000,
	TRIGGER_NETDEV_LINK_2500,
	TRIGGER_NETDEV_LINK_5000,
	TRIGGER_NETDEV_LINK_10000,
	TRIGGER_NETDEV_HALF_DUPLEX,
	TRIGGER_NETDEV_FULL_DUPLEX,
	TRIGGER_NETDEV_TX,
	TRIGGER_NETDEV_RX,
	TRIGGER_NETDEV_TX_ERR,
	TRIGGER_NETDEV_RX_ERR
};

struct led_pattern {
	u32 delta_t;
	int brightness;
};

/* A trigger that has one of these is only for LEDs that have the same. */
struct led_hw_trigger_type {
	int dummy;
};

struct led_classdev {
	const char *name;
	unsigned int brightness;
	unsigned int max_brightness; /* 0 means LED_FULL. */
	unsigned int color;
	int flags;
	unsigned long work_flags;

	/* One of these. The first must not sleep, and the second is run from a task. */
	void (*brightness_set)(struct led_classdev *led, enum led_brightness brightness);
	int (*brightness_set_blocking)(struct led_classdev *led, enum led_brightness brightness);
	enum led_brightness (*brightness_get)(struct led_classdev *led);
	/* Has the hardware blink, until it is turned off. If that fails, a timer does it. */
	int (*blink_set)(struct led_classdev *led, unsigned long *on_ms, unsigned long *off_ms);
	/* For a pattern trigger, which a module may bring. */
	int (*pattern_set)(struct led_classdev *led, struct led_pattern *steps, u32 count,
			   int repeat);
	int (*pattern_clear)(struct led_classdev *led);
	void (*flash_resume)(struct led_classdev *led); /* Set by the flash class. */

	struct device *dev;
	const struct attribute_group **groups;
	const char *default_trigger;
	struct led_hw_trigger_type *trigger_type;
	struct mutex led_access;

	struct list_head node;
	struct led_trigger *trigger;
	struct list_head trig_list;
	void *trigger_data;
	bool activated;
	unsigned long blink_delay_on, blink_delay_off;
	int blink_brightness;
	struct timer_list blink_timer;
	struct work_struct set_brightness_work;
};

/* The node gives the name, as "label" or as "color" and "function", and the default trigger. */
struct led_init_data {
	struct fwnode_handle *fwnode;
	const char *default_label;
	const char *devicename;
	bool devname_mandatory;
};

struct led_trigger {
	const char *name;
	int (*activate)(struct led_classdev *led);
	void (*deactivate)(struct led_classdev *led);
	enum led_brightness brightness;
	struct led_hw_trigger_type *trigger_type;
	const struct attribute_group **groups;
	struct list_head led_cdevs;
	struct list_head next_trig;
};

/* These sleep. A name that is taken gains a number. */
int led_classdev_register_ext(struct device *parent, struct led_classdev *led,
			      struct led_init_data *init);
int devm_led_classdev_register_ext(struct device *parent, struct led_classdev *led,
				   struct led_init_data *init);
#define led_classdev_register(parent, led)	led_classdev_register_ext(parent, led, NULL)
#define devm_led_classdev_register(parent, led) devm_led_classdev_register_ext(parent, led, NULL)
void led_classdev_unregister(struct led_classdev *led);
void devm_led_classdev_unregister(struct device *parent, struct led_classdev *led);
void led_classdev_suspend(struct led_classdev *led);
void led_classdev_resume(struct led_classdev *led);
enum led_default_state led_init_default_state_get(struct fwnode_handle *fwnode);

/* Any context. Turning it off ends a blink. */
void led_set_brightness(struct led_classdev *led, unsigned int brightness);
/* These sleep. */
int led_set_brightness_sync(struct led_classdev *led, unsigned int brightness);
int led_update_brightness(struct led_classdev *led);
/* With both times 0 it chooses some, and says which. */
void led_blink_set(struct led_classdev *led, unsigned long *on_ms, unsigned long *off_ms);

int led_trigger_register(struct led_trigger *trigger);
int devm_led_trigger_register(struct device *dev, struct led_trigger *trigger);
void led_trigger_unregister(struct led_trigger *trigger);
/* On failure *@trigger is NULL, which the other calls take. */
void led_trigger_register_simple(const char *name, struct led_trigger **trigger);
void led_trigger_unregister_simple(struct led_trigger *trigger);
/* Sets each LED that has this trigger. Any context. */
void led_trigger_event(struct led_trigger *trigger, enum led_brightness brightness);
int led_trigger_set(struct led_classdev *led, struct led_trigger *trigger);
#define led_trigger_remove(led) ((void)led_trigger_set(led, NULL))

/* What boards that have no device tree say of their LEDs. */
struct led_info {
	const char *name;
	const char *default_trigger;
	int flags;
};

struct led_platform_data {
	int num_leds;
	struct led_info *leds;
};

struct gpio_led {
	const char *name;
	const char *default_trigger;
	unsigned int gpio;
	unsigned int active_low : 1, retain_state_suspended : 1, panic_indicator : 1,
		default_state : 2, retain_state_shutdown : 1;
	struct gpio_desc *gpiod;
};

enum { GPIO_LED_NO_BLINK_LOW, GPIO_LED_NO_BLINK_HIGH, GPIO_LED_BLINK };
typedef int (*gpio_blink_set_t)(struct gpio_desc *line, int state, unsigned long *on_ms,
				unsigned long *off_ms);

struct gpio_led_platform_data {
	int num_leds;
	const struct gpio_led *leds;
	gpio_blink_set_t gpio_blink_set;
};
API_END

#define LEDS_GPIO_DEFSTATE_OFF	LEDS_DEFSTATE_OFF
#define LEDS_GPIO_DEFSTATE_ON	LEDS_DEFSTATE_ON
#define LEDS_GPIO_DEFSTATE_KEEP LEDS_DEFSTATE_KEEP

#define DEFINE_LED_TRIGGER(name) static struct led_trigger *name;
#define module_led_trigger(trigger) \
	module_driver(trigger, led_trigger_register, led_trigger_unregister)
#define led_set_trigger_data(led, data) ((led)->trigger_data = (data))
#define led_get_trigger_data(led)	((led)->trigger_data)
#define led_trigger_get_led(dev)	((struct led_classdev *)dev_get_drvdata(dev))
#define led_trigger_get_drvdata(dev)	led_get_trigger_data(led_trigger_get_led(dev))
