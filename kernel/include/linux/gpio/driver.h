/* GPIO lines, as the driver of a controller makes them. Its operations deal in raw levels. */
#pragma once

#include "linux/irqdomain.h"
#include "linux/irqchip/chained_irq.h"
#include "linux/lockdep.h"
#include "linux/pinctrl/pinconf-generic.h"
#include "linux/pinctrl/pinctrl.h"
#include "linux/seq_file.h"

#define GPIO_LINE_DIRECTION_OUT 0
#define GPIO_LINE_DIRECTION_IN	1

/* How the registers that are given to bgpio_init() behave. */
#define BGPIOF_BIG_ENDIAN	     BIT(0) /* Line 0 is the highest bit. */
#define BGPIOF_UNREADABLE_REG_SET    BIT(1)
#define BGPIOF_UNREADABLE_REG_DIR    BIT(2)
#define BGPIOF_BIG_ENDIAN_BYTE_ORDER BIT(3)
#define BGPIOF_READ_OUTPUT_REG_SET   BIT(4) /* An output's level is read from @set. */
#define BGPIOF_NO_OUTPUT	     BIT(5)
#define BGPIOF_NO_SET_ON_INPUT	     BIT(6) /* The direction must change before the level. */

API_BEGIN
struct gpio_chip;
struct gpio_desc;
struct gpio_device;

/* With a @chip here, adding the GPIO chip gives each of its lines an interrupt. */
struct gpio_irq_chip {
	struct irq_chip *chip;
	struct irq_domain *domain;
	irq_flow_handler_t handler;
	unsigned int default_type;
	/* It is chained to each of @parents. Its data is the GPIO chip, unless some is given. */
	irq_flow_handler_t parent_handler;
	union {
		void *parent_handler_data;
		void **parent_handler_data_array;
	};
	unsigned int num_parents;
	unsigned int *parents;
	unsigned int *map;
	bool threaded; /* The driver serves them with handle_nested_irq(). */
	bool per_parent_data;
	bool domain_is_allocated_externally;
	int (*init_hw)(struct gpio_chip *gc);
	void (*init_valid_mask)(struct gpio_chip *gc, unsigned long *valid, unsigned int count);
	unsigned long *valid_mask;
	unsigned int first;
};

struct gpio_chip {
	const char *label;
	struct gpio_device *gpiodev;
	struct device *parent;
	struct fwnode_handle *fwnode; /* If it is not the parent's. */
	struct module *owner;

	int (*request)(struct gpio_chip *gc, unsigned int line);
	void (*free)(struct gpio_chip *gc, unsigned int line);
	int (*get_direction)(struct gpio_chip *gc, unsigned int line);
	int (*direction_input)(struct gpio_chip *gc, unsigned int line);
	int (*direction_output)(struct gpio_chip *gc, unsigned int line, int level);
	int (*get)(struct gpio_chip *gc, unsigned int line);
	int (*get_multiple)(struct gpio_chip *gc, unsigned long *mask, unsigned long *levels);
	void (*set)(struct gpio_chip *gc, unsigned int line, int level);
	void (*set_multiple)(struct gpio_chip *gc, unsigned long *mask, unsigned long *levels);
	int (*set_rv)(struct gpio_chip *gc, unsigned int line, int level);
	int (*set_multiple_rv)(struct gpio_chip *gc, unsigned long *mask, unsigned long *levels);
	int (*set_config)(struct gpio_chip *gc, unsigned int line, unsigned long config);
	int (*to_irq)(struct gpio_chip *gc, unsigned int line);
	void (*dbg_show)(struct seq_file *out, struct gpio_chip *gc);
	int (*init_valid_mask)(struct gpio_chip *gc, unsigned long *valid, unsigned int count);
	int (*add_pin_ranges)(struct gpio_chip *gc); /* Unless the node has "gpio-ranges". */

	int base; /* The number of its first line, or -1 for any. */
	u16 ngpio;
	u16 offset;
	const char *const *names;
	bool can_sleep;

	/* The state of bgpio_init()'s operations. */
	unsigned long (*read_reg)(void __iomem *reg);
	void (*write_reg)(void __iomem *reg, unsigned long value);
	bool be_bits;
	void __iomem *reg_dat, *reg_set, *reg_clr, *reg_dir_out, *reg_dir_in;
	bool bgpio_dir_unreadable;
	int bgpio_bits;
	raw_spinlock_t bgpio_lock;
	unsigned long bgpio_data, bgpio_dir;
	unsigned long bgpio_flags;

	struct gpio_irq_chip irq;
	unsigned long *valid_mask;
	unsigned int of_gpio_n_cells;
	/* Gives the line that a specifier names. By default that is its first cell. */
	int (*of_xlate)(struct gpio_chip *gc, const struct of_phandle_args *specifier, u32 *flags);
};

/* These sleep. Adding also claims the lines that the node's "gpio-hog" children name. */
/* If @gc has no count of lines, takes the one in the "ngpios" property. */
int gpiochip_get_ngpios(struct gpio_chip *gc, struct device *dev);
int gpiochip_add_data(struct gpio_chip *gc, void *data);
int devm_gpiochip_add_data(struct device *dev, struct gpio_chip *gc, void *data);
#define gpiochip_add(gc) gpiochip_add_data(gc, NULL)
void gpiochip_remove(struct gpio_chip *gc);

void *gpiochip_get_data(struct gpio_chip *gc);
bool gpiochip_line_is_valid(const struct gpio_chip *gc, unsigned int line);
struct gpio_chip *gpiod_to_chip(const struct gpio_desc *line);
/* Its user's name, to kfree(). NULL if it has no user, or an ERR_PTR(). */
char *gpiochip_dup_line_label(struct gpio_chip *gc, unsigned int line);

/* A line that is locked must be an input, and stays one while its interrupt is enabled. */
int gpiochip_lock_as_irq(struct gpio_chip *gc, unsigned int line);
void gpiochip_unlock_as_irq(struct gpio_chip *gc, unsigned int line);
void gpiochip_enable_irq(struct gpio_chip *gc, unsigned int line);
void gpiochip_disable_irq(struct gpio_chip *gc, unsigned int line);
/* The same, holding the module too. */
int gpiochip_reqres_irq(struct gpio_chip *gc, unsigned int line);
void gpiochip_relres_irq(struct gpio_chip *gc, unsigned int line);
int gpiochip_irq_reqres(struct irq_data *data);
void gpiochip_irq_relres(struct irq_data *data);
/* For interrupts whose domain the driver has made. */
int gpiochip_irqchip_add_domain(struct gpio_chip *gc, struct irq_domain *domain);

static inline void gpio_irq_chip_set_chip(struct gpio_irq_chip *irqs, const struct irq_chip *chip)
{
	irqs->chip = (struct irq_chip *)chip;
}

/*
 * Puts @count lines on consecutive pins of the pin controller whose device has this name, as an
 * entry of "gpio-ranges" does. -EPROBE_DEFER until that controller is registered.
 */
int gpiochip_add_pin_range(struct gpio_chip *gc, const char *controller, unsigned int line,
			   unsigned int pin, unsigned int count);
void gpiochip_remove_pin_ranges(struct gpio_chip *gc);
/* Operations for a chip, which go to the controller of the line's pin, if it has one. */
int gpiochip_generic_request(struct gpio_chip *gc, unsigned int line);
void gpiochip_generic_free(struct gpio_chip *gc, unsigned int line);
int gpiochip_generic_config(struct gpio_chip *gc, unsigned int line, unsigned long config);

struct bgpio_pdata {
	const char *label;
	int base, ngpio;
};

/*
 * Fills in the operations of a chip whose registers, of @size bytes, have a bit for each line. It
 * reads @dat, and writes that, or @set, or @set and @clr. A direction register may be NULL.
 */
int bgpio_init(struct gpio_chip *gc, struct device *dev, unsigned long size, void __iomem *dat,
	       void __iomem *set, void __iomem *clr, void __iomem *dir_out, void __iomem *dir_in,
	       unsigned long flags);

/* How a line's user has it wired. */
bool gpiochip_line_is_open_drain(struct gpio_chip *gc, unsigned int line);
bool gpiochip_line_is_open_source(struct gpio_chip *gc, unsigned int line);
bool gpiochip_line_is_persistent(struct gpio_chip *gc, unsigned int line);
API_END

#define GPIOCHIP_IRQ_RESOURCE_HELPERS \
	.irq_request_resources = gpiochip_irq_reqres, .irq_release_resources = gpiochip_irq_relres
