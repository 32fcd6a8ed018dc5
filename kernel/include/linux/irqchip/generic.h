/* A ready-made chip for up to 32 lines that have one bit each in a few registers. */
#pragma once

#include "linux/irq.h"

#define IRQ_MSK(lines) ((u32)(BIT_ULL(lines) - 1))

API_BEGIN
enum irq_gc_flags {
	IRQ_GC_INIT_MASK_CACHE = 1, /* Start from what the mask register holds. */
	IRQ_GC_INIT_NESTED_LOCK = 2,
	IRQ_GC_MASK_CACHE_PER_TYPE = 4,
	IRQ_GC_NO_MASK = 8, /* Leave each line's irq_data.mask alone. */
	IRQ_GC_BE_IO = 16,
};

/* Offsets from reg_base. */
struct irq_chip_regs {
	unsigned long enable, disable, mask, ack, eoi, type;
};

/* How the lines that have one of the triggers in @type are served. */
struct irq_chip_type {
	struct irq_chip chip;
	struct irq_chip_regs regs;
	irq_flow_handler_t handler;
	u32 type;
	u32 mask_cache_priv;
	u32 *mask_cache;
};

struct irq_chip_generic {
	raw_spinlock_t lock;
	void __iomem *reg_base;
	u32 (*reg_readl)(void __iomem *address);
	void (*reg_writel)(u32 value, void __iomem *address);
	unsigned int irq_base, irq_cnt;
	u32 mask_cache;
	u32 wake_enabled, wake_active;
	unsigned int num_ct;
	void *KEYWORD(private);
	struct irq_domain *domain;
	__extension__ struct irq_chip_type chip_types[];
};

/* Allocate it, fill in its types, and then set up the lines from @irq_base that @lines has. */
struct irq_chip_generic *irq_alloc_generic_chip(const char *name, int types, unsigned int irq_base,
						void __iomem *reg_base, irq_flow_handler_t flow);
struct irq_chip_generic *devm_irq_alloc_generic_chip(struct device *dev, const char *name,
						     int types, unsigned int irq_base,
						     void __iomem *reg_base,
						     irq_flow_handler_t flow);
void irq_setup_generic_chip(struct irq_chip_generic *gc, u32 lines, unsigned int flags,
			    unsigned int clear_status, unsigned int set_status);
int devm_irq_setup_generic_chip(struct device *dev, struct irq_chip_generic *gc, u32 lines,
				unsigned int flags, unsigned int clear_status,
				unsigned int set_status);
void irq_remove_generic_chip(struct irq_chip_generic *gc, u32 lines, unsigned int clear_status,
			     unsigned int set_status);
/* For irq_set_type(): moves the line to the type that has this trigger, or gives -EINVAL. */
int irq_setup_alt_chip(struct irq_data *data, unsigned int trigger);

/* Operations for a type's chip. Each is named for what it does, and to which register or bit. */
void irq_gc_noop(struct irq_data *data);
void irq_gc_mask_set_bit(struct irq_data *data);
void irq_gc_mask_clr_bit(struct irq_data *data);
void irq_gc_mask_disable_reg(struct irq_data *data);
void irq_gc_unmask_enable_reg(struct irq_data *data);
void irq_gc_ack_set_bit(struct irq_data *data);
void irq_gc_eoi(struct irq_data *data);
int irq_gc_set_wake(struct irq_data *data, unsigned int on);

u32 irq_reg_readl(struct irq_chip_generic *gc, int offset);
void irq_reg_writel(struct irq_chip_generic *gc, u32 value, int offset);
API_END

#define irq_data_get_chip_type(data) container_of((data)->chip, struct irq_chip_type, chip)
#define irq_gc_lock(gc)		     raw_spin_lock(&(gc)->lock)
#define irq_gc_unlock(gc)	     raw_spin_unlock(&(gc)->lock)
