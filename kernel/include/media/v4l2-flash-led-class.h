/* A flash as a camera's sub-device, without CONFIG_V4L2_FLASH_LED_CLASS: none is made. */
#pragma once

#include "linux/led-class-flash.h"

API_BEGIN
struct v4l2_flash;
struct v4l2_flash_ops;

struct v4l2_flash_config {
	char dev_name[32];
	struct led_flash_setting intensity;
	u32 flash_faults;
	unsigned int has_external_strobe : 1;
};

static inline struct v4l2_flash *v4l2_flash_init(struct device *dev, struct fwnode_handle *fwnode,
						 struct led_classdev_flash *flash,
						 const struct v4l2_flash_ops *ops,
						 struct v4l2_flash_config *config)
{
	return NULL;
}
static inline struct v4l2_flash *v4l2_flash_indicator_init(struct device *dev,
							   struct fwnode_handle *fwnode,
							   struct led_classdev *led,
							   struct v4l2_flash_config *config)
{
	return NULL;
}
static inline void v4l2_flash_release(struct v4l2_flash *flash) {}

struct v4l2_flash_ops {
	int (*external_strobe_set)(struct v4l2_flash *flash, bool enable);
	enum led_brightness (*intensity_to_led_brightness)(struct v4l2_flash *flash, s32 intensity);
	s32 (*led_brightness_to_intensity)(struct v4l2_flash *flash,
					   enum led_brightness brightness);
};
API_END
