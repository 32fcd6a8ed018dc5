/* A chip with several functions, each of which becomes a platform device. */
#pragma once

#include "linux/platform_device.h"

API_BEGIN
struct irq_domain;

struct mfd_cell {
	const char *name;
	int id; /* Added to the chip's. */
	const void *platform_data;
	size_t pdata_size;
	const char *of_compatible; /* Of the parent's child node that is to be its own. */
	int num_resources;
	const struct resource *resources;
};

/* Memory counts from @memory, and interrupts from @irq_base or in @domain; each may be absent. */
int mfd_add_devices(struct device *parent, int id, const struct mfd_cell *cells, int count,
		    struct resource *memory, int irq_base, struct irq_domain *domain);
int devm_mfd_add_devices(struct device *parent, int id, const struct mfd_cell *cells, int count,
			 struct resource *memory, int irq_base, struct irq_domain *domain);
void mfd_remove_devices(struct device *parent);

static inline const struct mfd_cell *mfd_get_cell(struct platform_device *pdev)
{
	return pdev->mfd_cell;
}
API_END

#define MFD_CELL_NAME(text) { .name = (text) }
#define MFD_CELL_RES(text, list) \
	{ .name = (text), .num_resources = ARRAY_SIZE(list), .resources = (list) }
