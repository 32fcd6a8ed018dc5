/* Keys, switches and pointers. A driver reports what it sees, and /dev/input/eventN gives the
 * changes. */
#pragma once

#include "linux/device.h"
#include "linux/fs.h"
#include "linux/input-event-codes.h"
#include "linux/ioctl.h"
#include "linux/timer.h"

#define EV_VERSION 0x010001

#define BUS_PCI	    0x01
#define BUS_USB	    0x03
#define BUS_VIRTUAL 0x06
#define BUS_ISA	    0x10
#define BUS_I8042   0x11
#define BUS_RS232   0x13
#define BUS_PARPORT 0x15
#define BUS_I2C	    0x18
#define BUS_HOST    0x19
#define BUS_SPI	    0x1c

API_BEGIN
/* As a 32-bit program reads it. For an arm64 program, each part of the time has 64 bits. */
struct input_event {
	u32 input_event_sec, input_event_usec;
	u16 type, code;
	s32 value;
};

struct input_id {
	u16 bustype, vendor, product, version;
};

struct input_absinfo {
	s32 value, minimum, maximum, fuzz, flat, resolution;
};

struct input_dev {
	const char *name, *phys, *uniq;
	struct input_id id;

	/* What it can report. */
	DECLARE_BITMAP(propbit, INPUT_PROP_CNT);
	DECLARE_BITMAP(evbit, EV_CNT);
	DECLARE_BITMAP(keybit, KEY_CNT);
	DECLARE_BITMAP(relbit, REL_CNT);
	DECLARE_BITMAP(absbit, ABS_CNT);
	DECLARE_BITMAP(mscbit, MSC_CNT);
	DECLARE_BITMAP(ledbit, LED_CNT);
	DECLARE_BITMAP(sndbit, SND_CNT);
	DECLARE_BITMAP(swbit, SW_CNT);

	/* The driver's table from scan codes to keys, which EVIOCSKEYCODE can change. */
	unsigned int keycodemax, keycodesize;
	void *keycode;

	/* What it last reported. */
	DECLARE_BITMAP(key, KEY_CNT);
	DECLARE_BITMAP(led, LED_CNT);
	DECLARE_BITMAP(snd, SND_CNT);
	DECLARE_BITMAP(sw, SW_CNT);
	struct input_absinfo absinfo[ABS_CNT];

	/* With EV_REP and no times of the driver's own, a timer repeats the last key. */
	int rep[REP_CNT];
	unsigned int repeat_key;
	struct timer_list timer;

	/* For its first reader and its last, with @mutex held. */
	int (*open)(struct input_dev *dev);
	void (*close)(struct input_dev *dev);
	/* Is given what is written to the device: EV_LED, EV_SND, EV_REP and EV_MSC. */
	int (*event)(struct input_dev *dev, unsigned int type, unsigned int code, int value);

	void (*poll)(struct input_dev *dev);
	unsigned int poll_interval;
	struct delayed_work poll_work;

	spinlock_t event_lock;
	struct mutex mutex;
	unsigned int users;
	bool devres_managed;
	struct input_node *node;
	struct device dev;
};

/* NULL on failure. Free it only if it has not been registered. A managed one needs neither undoing.
 */
struct input_dev *input_allocate_device(void);
struct input_dev *devm_input_allocate_device(struct device *parent);
void input_free_device(struct input_dev *dev);
int input_register_device(struct input_dev *dev);
void input_unregister_device(struct input_dev *dev);

void input_set_capability(struct input_dev *dev, unsigned int type, unsigned int code);
void input_set_abs_params(struct input_dev *dev, unsigned int axis, int least, int most, int fuzz,
			  int flat);
void input_enable_softrepeat(struct input_dev *dev, int delay_ms, int period_ms);
/* Has @poll called from a task while the device is open; by default, every 500 ms. */
int input_setup_polling(struct input_dev *dev, void (*poll)(struct input_dev *dev));

/* Any context. What is no change, or was not declared, is dropped. Readers see nothing until the
 * sync. */
void input_event(struct input_dev *dev, unsigned int type, unsigned int code, int value);

static inline void input_report_key(struct input_dev *dev, unsigned int code, int down)
{
	input_event(dev, EV_KEY, code, !!down);
}
static inline void input_report_switch(struct input_dev *dev, unsigned int code, int on)
{
	input_event(dev, EV_SW, code, !!on);
}
static inline void input_report_rel(struct input_dev *dev, unsigned int axis, int change)
{
	input_event(dev, EV_REL, axis, change);
}
static inline void input_report_abs(struct input_dev *dev, unsigned int axis, int value)
{
	input_event(dev, EV_ABS, axis, value);
}
static inline void input_sync(struct input_dev *dev) { input_event(dev, EV_SYN, SYN_REPORT, 0); }

static inline bool input_device_enabled(const struct input_dev *dev) { return dev->users; }
static inline void input_set_poll_interval(struct input_dev *dev, unsigned int ms)
{
	dev->poll_interval = ms;
}
static inline int input_get_poll_interval(const struct input_dev *dev)
{
	return dev->poll ? (int)dev->poll_interval : -EINVAL;
}
API_END

#define to_input_dev(device)		    container_of(device, struct input_dev, dev)
#define input_get_drvdata(input)	    dev_get_drvdata(&(input)->dev)
#define input_set_drvdata(input, data)	    dev_set_drvdata(&(input)->dev, data)
#define input_abs_get_val(dev, axis)	    ((dev)->absinfo[axis].value)
#define input_abs_get_min(dev, axis)	    ((dev)->absinfo[axis].minimum)
#define input_abs_get_max(dev, axis)	    ((dev)->absinfo[axis].maximum)
#define input_abs_set_res(dev, axis, units) ((dev)->absinfo[axis].resolution = (units))

#define EVIOCGVERSION	      _IOR('E', 0x01, int)
#define EVIOCGID	      _IOR('E', 0x02, struct input_id)
#define EVIOCGKEYCODE	      _IOR('E', 0x04, unsigned int[2])
#define EVIOCSKEYCODE	      _IOW('E', 0x04, unsigned int[2])
#define EVIOCGNAME(size)      _IOC(_IOC_READ, 'E', 0x06, size)
#define EVIOCGKEY(size)	      _IOC(_IOC_READ, 'E', 0x18, size)
#define EVIOCGBIT(type, size) _IOC(_IOC_READ, 'E', 0x20 + (type), size)
#define EVIOCGABS(axis)	      _IOR('E', 0x40 + (axis), struct input_absinfo)
