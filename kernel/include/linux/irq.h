/* Interrupt controllers. Each line has a chip, which masks it, and a flow, which serves it. */
#pragma once

#include "linux/interrupt.h"
#include "linux/io.h"
#include "linux/slab.h"
#include "linux/topology.h"
#include "dt-bindings/interrupt-controller/irq.h"

#define IRQ_TYPE_LEVEL_MASK (IRQ_TYPE_LEVEL_LOW | IRQ_TYPE_LEVEL_HIGH)
#define IRQ_TYPE_SENSE_MASK 0xf
#define IRQ_TYPE_DEFAULT    IRQ_TYPE_SENSE_MASK
#define IRQ_TYPE_PROBE	    0x10

/* The status of a line. */
#define IRQ_LEVEL	   BIT(8)
#define IRQ_NOPROBE	   BIT(10)
#define IRQ_NOREQUEST	   BIT(11)
#define IRQ_NOAUTOEN	   BIT(12)
#define IRQ_NESTED_THREAD  BIT(15) /* It is served in the thread of its parent. */
#define IRQ_NOTHREAD	   BIT(16)
#define IRQ_DISABLE_UNLAZY BIT(19) /* As every line is here: disabling masks it at once. */

#define IRQCHIP_SET_TYPE_MASKED		 BIT(0)
#define IRQCHIP_MASK_ON_SUSPEND		 BIT(2)
#define IRQCHIP_SKIP_SET_WAKE		 BIT(4)
#define IRQCHIP_ONESHOT_SAFE		 BIT(5)
#define IRQCHIP_ENABLE_WAKEUP_ON_SUSPEND BIT(9)
#define IRQCHIP_IMMUTABLE		 BIT(11)

API_BEGIN
struct cpumask;
struct irq_desc;
struct irq_domain;
struct seq_file;

typedef unsigned long irq_hw_number_t;
typedef void (*irq_flow_handler_t)(struct irq_desc *desc);

enum { IRQ_SET_MASK_OK, IRQ_SET_MASK_OK_NOCOPY, IRQ_SET_MASK_OK_DONE };

/* What a chip is told about a line. */
struct irq_data {
	u32 mask; /* Its bit, for a generic chip. */
	unsigned int irq;
	irq_hw_number_t hwirq;
	struct irq_chip *chip;
	struct irq_domain *domain;
	void *chip_data;
	u32 trigger;
	bool disabled, masked, wakes;
};

struct irq_desc {
	struct irq_data irq_data;
	irq_flow_handler_t handle_irq;
	void *handler_data;
	unsigned long status;
};

/* All are optional. Those that may sleep are the bus lock's and the resources'. */
struct irq_chip {
	const char *name;
	/* Each of these pairs stands in for the one above it, where that is absent. */
	unsigned int (*irq_startup)(struct irq_data *data);
	void (*irq_shutdown)(struct irq_data *data);
	void (*irq_enable)(struct irq_data *data);
	void (*irq_disable)(struct irq_data *data);
	void (*irq_unmask)(struct irq_data *data);
	void (*irq_mask)(struct irq_data *data);

	void (*irq_ack)(struct irq_data *data);
	void (*irq_mask_ack)(struct irq_data *data);
	void (*irq_eoi)(struct irq_data *data);
	int (*irq_set_type)(struct irq_data *data, unsigned int type);
	int (*irq_set_wake)(struct irq_data *data, unsigned int on);
	/* A chip on a slow bus notes changes between these two, and sends them in the second. */
	void (*irq_bus_lock)(struct irq_data *data);
	void (*irq_bus_sync_unlock)(struct irq_data *data);
	/* For the line's first handler and its last. */
	int (*irq_request_resources)(struct irq_data *data);
	void (*irq_release_resources)(struct irq_data *data);
	void (*irq_print_chip)(struct irq_data *data, struct seq_file *out);
	/* Never called, with one CPU. */
	int (*irq_set_affinity)(struct irq_data *data, const struct cpumask *cpus, bool force);
	unsigned long flags;
};

extern struct irq_chip dummy_irq_chip;

/* Flows. A level is masked while it is served and an edge is not. Both are acknowledged first. */
void handle_level_irq(struct irq_desc *desc);
void handle_edge_irq(struct irq_desc *desc);
void handle_fasteoi_irq(struct irq_desc *desc);
void handle_simple_irq(struct irq_desc *desc);
void handle_bad_irq(struct irq_desc *desc);

/* Runs a line's flow. For the handler of its parent; the _safe form is for any context. */
int generic_handle_irq(unsigned int irq);
int generic_handle_irq_safe(unsigned int irq);
/* Runs a line's thread functions now. For the thread function of its parent. */
void handle_nested_irq(unsigned int irq);

/* Gives the first of @count new numbers, which is @irq unless that is negative; or an error. */
int irq_alloc_descs(int irq, unsigned int from, unsigned int count, int node);
int devm_irq_alloc_descs(struct device *dev, int irq, unsigned int from, unsigned int count,
			 int node);
void irq_free_descs(unsigned int first, unsigned int count);
#define irq_alloc_desc(node) irq_alloc_descs(-1, 1, 1, node)
#define irq_free_desc(irq)   irq_free_descs(irq, 1)

/* NULL, or -EINVAL, for a number that is not in use. */
struct irq_desc *irq_to_desc(unsigned int irq);
struct irq_data *irq_get_irq_data(unsigned int irq);
int irq_set_chip(unsigned int irq, const struct irq_chip *chip);
int irq_set_chip_data(unsigned int irq, void *data);
int irq_set_handler_data(unsigned int irq, void *data);
void irq_set_handler(unsigned int irq, irq_flow_handler_t flow);
void irq_set_chip_and_handler(unsigned int irq, const struct irq_chip *chip,
			      irq_flow_handler_t flow);
/* Gives the whole line to @flow and unmasks it, or with NULL masks it and takes it back. */
void irq_set_chained_handler_and_data(unsigned int irq, irq_flow_handler_t flow, void *data);
void irq_set_chained_handler(unsigned int irq, irq_flow_handler_t flow);
void irq_modify_status(unsigned int irq, unsigned long clear, unsigned long set);

/* An IRQ_TYPE_ value, at first the device tree's. */
u32 irq_get_trigger_type(unsigned int irq);
int irq_set_irq_type(unsigned int irq, unsigned int type);

static inline void irq_set_handler_locked(struct irq_data *data, irq_flow_handler_t flow)
{
	container_of(data, struct irq_desc, irq_data)->handle_irq = flow;
}
static inline irq_hw_number_t irqd_to_hwirq(const struct irq_data *data) { return data->hwirq; }
static inline u32 irqd_get_trigger_type(const struct irq_data *data) { return data->trigger; }
static inline bool irqd_is_level_type(const struct irq_data *data)
{
	return data->trigger & IRQ_TYPE_LEVEL_MASK;
}
static inline bool irqd_is_wakeup_set(const struct irq_data *data) { return data->wakes; }
static inline bool irqd_irq_disabled(const struct irq_data *data) { return data->disabled; }
static inline bool irqd_irq_masked(const struct irq_data *data) { return data->masked; }
static inline struct irq_chip *irq_data_get_irq_chip(const struct irq_data *data)
{
	return data->chip;
}
static inline void *irq_data_get_irq_chip_data(const struct irq_data *data)
{
	return data->chip_data;
}
API_END

#define irq_desc_get_irq_data(desc)	    (&(desc)->irq_data)
#define irq_desc_get_irq(desc)		    ((desc)->irq_data.irq)
#define irq_desc_get_chip(desc)		    ((desc)->irq_data.chip)
#define irq_desc_get_chip_data(desc)	    ((desc)->irq_data.chip_data)
#define irq_desc_get_handler_data(desc)	    ((desc)->handler_data)
#define irq_data_get_irq_handler_data(data) irq_get_handler_data((data)->irq)
#define irq_get_chip(irq)		    irq_desc_get_chip(irq_to_desc(irq))
#define irq_get_chip_data(irq)		    irq_desc_get_chip_data(irq_to_desc(irq))
#define irq_get_handler_data(irq)	    irq_desc_get_handler_data(irq_to_desc(irq))

#define irq_set_status_flags(irq, flags)   irq_modify_status(irq, 0, flags)
#define irq_clear_status_flags(irq, flags) irq_modify_status(irq, flags, 0)
#define irq_set_noprobe(irq)		   irq_set_status_flags(irq, IRQ_NOPROBE)
#define irq_set_probe(irq)		   irq_clear_status_flags(irq, IRQ_NOPROBE)
#define irq_set_nested_thread(irq, nested) \
	irq_modify_status(irq, IRQ_NESTED_THREAD, (nested) ? IRQ_NESTED_THREAD : 0)
#define irq_set_chip_and_handler_name(irq, chip, flow, name) \
	irq_set_chip_and_handler(irq, chip, flow)
#define irq_set_lockdep_class(irq, lock_class, request_class) \
	((void)(lock_class), (void)(request_class))

#include "linux/irqchip/generic.h"
