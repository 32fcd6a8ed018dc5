/* A chained handler stands in for its line's flow, and brackets its work with these. */
#pragma once

#include "linux/irq.h"

API_BEGIN
void chained_irq_enter(struct irq_chip *chip, struct irq_desc *desc);
void chained_irq_exit(struct irq_chip *chip, struct irq_desc *desc);
API_END
