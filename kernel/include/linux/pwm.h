/* Pulse-width modulators. Times are in nanoseconds. All of these sleep, unless the chip is atomic.
 */
#pragma once

#include "linux/of.h"

#define PWMF_REQUESTED 0 /* Bits of a PWM's flags. */
#define PWMF_EXPORTED  1

API_BEGIN
struct pwm_chip;

enum pwm_polarity { PWM_POLARITY_NORMAL, PWM_POLARITY_INVERSED };

/* What the board asks for. */
struct pwm_args {
	u64 period;
	enum pwm_polarity polarity;
};

struct pwm_state {
	u64 period, duty_cycle;
	enum pwm_polarity polarity;
	bool enabled, usage_power;
};

struct pwm_capture {
	unsigned int period, duty_cycle;
};

struct pwm_device {
	const char *label;
	unsigned long flags;
	unsigned int hwpwm;
	struct pwm_chip *chip;
	struct pwm_args args;
	struct pwm_state state; /* As it was last applied. */
	struct device *exported;
};

/* Only apply() is needed. */
struct pwm_ops {
	int (*request)(struct pwm_chip *chip, struct pwm_device *pwm);
	void (*free)(struct pwm_chip *chip, struct pwm_device *pwm);
	int (*capture)(struct pwm_chip *chip, struct pwm_device *pwm, struct pwm_capture *result,
		       unsigned long timeout_ms);
	int (*apply)(struct pwm_chip *chip, struct pwm_device *pwm, const struct pwm_state *state);
	int (*get_state)(struct pwm_chip *chip, struct pwm_device *pwm, struct pwm_state *state);
};

struct pwm_chip {
	struct device dev;
	const struct pwm_ops *ops;
	struct module *owner;
	unsigned int id, npwm;
	/* Claims the PWM that a specifier names. By default its cells are the index, the period and
	 * flags. */
	struct pwm_device *(*of_xlate)(struct pwm_chip *chip,
				       const struct of_phandle_args *specifier);
	bool atomic;
	__extension__ struct pwm_device pwms[];
};

/* With @private_size zeroed bytes as its driver data. ERR_PTR() on failure. */
struct pwm_chip *pwmchip_alloc(struct device *parent, unsigned int count, size_t private_size);
struct pwm_chip *devm_pwmchip_alloc(struct device *parent, unsigned int count, size_t private_size);
void pwmchip_put(struct pwm_chip *chip);
int __pwmchip_add(struct pwm_chip *chip, struct module *owner);
int __devm_pwmchip_add(struct device *dev, struct pwm_chip *chip, struct module *owner);
void pwmchip_remove(struct pwm_chip *chip);
struct pwm_device *of_pwm_xlate_with_flags(struct pwm_chip *chip,
					   const struct of_phandle_args *specifier);
/* For a chip with one PWM, whose specifier has no index. */
struct pwm_device *of_pwm_single_xlate(struct pwm_chip *chip,
				       const struct of_phandle_args *specifier);

/* @name is from the node's "pwm-names", or NULL for the first of its "pwms". ERR_PTR() on failure.
 */
struct pwm_device *pwm_get(struct device *dev, const char *name);
struct pwm_device *devm_fwnode_pwm_get(struct device *dev, struct fwnode_handle *fwnode,
				       const char *name);
void pwm_put(struct pwm_device *pwm);

int pwm_apply_might_sleep(struct pwm_device *pwm, const struct pwm_state *state);
int pwm_apply_atomic(struct pwm_device *pwm, const struct pwm_state *state);
int pwm_config(struct pwm_device *pwm, int duty_cycle, int period);
int pwm_enable(struct pwm_device *pwm);
void pwm_disable(struct pwm_device *pwm);
/* The present state, with the board's period and polarity and no duty cycle. */
void pwm_init_state(const struct pwm_device *pwm, struct pwm_state *state);
/* The duty cycle as a part of @scale. */
int pwm_set_relative_duty_cycle(struct pwm_state *state, unsigned int part, unsigned int scale);
unsigned int pwm_get_relative_duty_cycle(const struct pwm_state *state, unsigned int scale);
API_END

#define pwmchip_add(chip)		__pwmchip_add(chip, THIS_MODULE)
#define devm_pwmchip_add(dev, chip)	__devm_pwmchip_add(dev, chip, THIS_MODULE)
#define pwmchip_parent(chip)		((chip)->dev.parent)
#define pwmchip_get_drvdata(chip)	dev_get_drvdata(&(chip)->dev)
#define pwmchip_set_drvdata(chip, data) dev_set_drvdata(&(chip)->dev, data)

#define devm_pwm_get(dev, name)	 devm_fwnode_pwm_get(dev, dev_fwnode(dev), name)
#define pwm_get_state(pwm, copy) ((void)(*(copy) = (pwm)->state))
#define pwm_get_args(pwm, copy)	 ((void)(*(copy) = (pwm)->args))
#define pwm_is_enabled(pwm)	 ((pwm)->state.enabled)
#define pwm_get_period(pwm)	 ((pwm)->state.period)
#define pwm_get_duty_cycle(pwm)	 ((pwm)->state.duty_cycle)
#define pwm_get_polarity(pwm)	 ((pwm)->state.polarity)
#define pwm_might_sleep(pwm)	 (!(pwm)->chip->atomic)
