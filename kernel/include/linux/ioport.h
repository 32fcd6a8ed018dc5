/* Resources: the address ranges and interrupts that a device has. */
#pragma once

#include "linux/types.h"

#define IORESOURCE_IO	     0x100
#define IORESOURCE_MEM	     0x200
#define IORESOURCE_REG	     0x300 /* Offsets in a parent's register map. */
#define IORESOURCE_IRQ	     0x400
#define IORESOURCE_DMA	     0x800
#define IORESOURCE_TYPE_BITS 0x1f00

#define DEFINE_RES_NAMED(first, size, label, kind) \
	{ .start = (first), .end = (first) + (size) - 1, .name = (label), .flags = (kind) }
#define DEFINE_RES_MEM(start, size)		DEFINE_RES_NAMED(start, size, NULL, IORESOURCE_MEM)
#define DEFINE_RES_MEM_NAMED(start, size, name) DEFINE_RES_NAMED(start, size, name, IORESOURCE_MEM)
#define DEFINE_RES_IRQ_NAMED(irq, name)		DEFINE_RES_NAMED(irq, 1, name, IORESOURCE_IRQ)
#define DEFINE_RES_IRQ(irq)			DEFINE_RES_NAMED(irq, 1, NULL, IORESOURCE_IRQ)

API_BEGIN
struct device;

struct resource {
	resource_size_t start;
	resource_size_t end; /* Inclusive. */
	const char *name;
	unsigned long flags;
};

static inline resource_size_t resource_size(const struct resource *res)
{
	return res->end + 1 - res->start;
}

static inline unsigned long resource_type(const struct resource *res)
{
	return res->flags & IORESOURCE_TYPE_BITS;
}

/* Claims a range of addresses. NULL if another driver has any of it. */
struct resource *request_mem_region(resource_size_t start, resource_size_t size, const char *name);
struct resource *devm_request_mem_region(struct device *dev, resource_size_t start,
					 resource_size_t size, const char *name);
void release_mem_region(resource_size_t start, resource_size_t size);
/* Gives up the claim too, but leaves @res for the caller to kfree(). */
int release_resource(struct resource *res);
API_END
