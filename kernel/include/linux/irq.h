/* How an interrupt line is triggered. */
#pragma once

#include "linux/interrupt.h"
#include "linux/io.h"
#include "linux/slab.h"
#include "dt-bindings/interrupt-controller/irq.h"

#define IRQ_TYPE_SENSE_MASK 0xf

API_BEGIN
/* An IRQ_TYPE_ value, at first the device tree's. */
u32 irq_get_trigger_type(unsigned int irq);
int irq_set_irq_type(unsigned int irq, unsigned int type);
API_END
