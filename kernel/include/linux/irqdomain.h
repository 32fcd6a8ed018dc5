/* A domain turns a controller's own numbers for its inputs into interrupt numbers. */
#pragma once

#include "linux/irq.h"
#include "linux/of.h"

API_BEGIN
struct irq_domain_ops {
	/* Gives a new line its chip and flow. */
	int (*map)(struct irq_domain *domain, unsigned int irq, irq_hw_number_t hwirq);
	void (*unmap)(struct irq_domain *domain, unsigned int irq);
	/* Reads an entry of a node's "interrupts". */
	int (*xlate)(struct irq_domain *domain, struct device_node *controller, const u32 *cells,
		     unsigned int count, unsigned long *hwirq, unsigned int *type);
};

struct irq_domain {
	struct list_head link;
	const char *name;
	const struct irq_domain_ops *ops;
	void *host_data;
	struct fwnode_handle *fwnode;
	struct device *pm_dev; /* Kept awake while any line has a handler. */
	irq_hw_number_t hwirq_max;
};

/* It maps nothing, and reads specifiers of one cell or two. */
extern const struct irq_domain_ops irq_domain_simple_ops;

/* NULL on failure. A legacy domain maps at once, to numbers that the caller has allocated. */
struct irq_domain *irq_domain_create_linear(struct fwnode_handle *fwnode, unsigned int size,
					    const struct irq_domain_ops *ops, void *host_data);
struct irq_domain *irq_domain_create_legacy(struct fwnode_handle *fwnode, unsigned int size,
					    unsigned int first_irq, irq_hw_number_t first_hwirq,
					    const struct irq_domain_ops *ops, void *host_data);
/* Linear if @first_irq is 0, and otherwise legacy, with those numbers allocated. */
struct irq_domain *irq_domain_create_simple(struct fwnode_handle *fwnode, unsigned int size,
					    unsigned int first_irq,
					    const struct irq_domain_ops *ops, void *host_data);
void irq_domain_remove(struct irq_domain *domain);
struct irq_domain *irq_find_host(struct device_node *node);

/* These give an interrupt number, or 0. Only finding works in any context. */
unsigned int irq_create_mapping(struct irq_domain *domain, irq_hw_number_t hwirq);
unsigned int irq_find_mapping(struct irq_domain *domain, irq_hw_number_t hwirq);
void irq_dispose_mapping(unsigned int irq);

/* Specifiers that are the input's number, that and its trigger, or either. */
int irq_domain_xlate_onecell(struct irq_domain *domain, struct device_node *controller,
			     const u32 *cells, unsigned int count, unsigned long *hwirq,
			     unsigned int *type);
int irq_domain_xlate_twocell(struct irq_domain *domain, struct device_node *controller,
			     const u32 *cells, unsigned int count, unsigned long *hwirq,
			     unsigned int *type);
int irq_domain_xlate_onetwocell(struct irq_domain *domain, struct device_node *controller,
				const u32 *cells, unsigned int count, unsigned long *hwirq,
				unsigned int *type);

static inline void irq_domain_set_pm_device(struct irq_domain *domain, struct device *dev)
{
	if (domain)
		domain->pm_dev = dev;
}
API_END

#define irq_domain_create_tree(fwnode, ...) irq_domain_create_linear(fwnode, UINT_MAX, __VA_ARGS__)
#define irq_domain_add_linear(node, ...) \
	irq_domain_create_linear(of_fwnode_handle(node), __VA_ARGS__)
#define irq_domain_add_legacy(node, ...) \
	irq_domain_create_legacy(of_fwnode_handle(node), __VA_ARGS__)
#define irq_domain_add_simple(node, ...) \
	irq_domain_create_simple(of_fwnode_handle(node), __VA_ARGS__)
#define irq_domain_add_tree(node, ...) irq_domain_create_tree(of_fwnode_handle(node), __VA_ARGS__)
#define irq_domain_get_of_node(domain) to_of_node((domain)->fwnode)
#define of_node_to_fwnode	       of_fwnode_handle

#define generic_handle_domain_irq(domain, hwirq) generic_handle_irq(irq_find_mapping(domain, hwirq))
#define generic_handle_domain_irq_safe(domain, hwirq) \
	generic_handle_irq_safe(irq_find_mapping(domain, hwirq))

#define irq_linear_revmap irq_find_mapping
