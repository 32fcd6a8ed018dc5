/* The first cell of a GIC interrupt specifier. */
#pragma once

#include "dt-bindings/interrupt-controller/irq.h"

#define GIC_SPI 0
#define GIC_PPI 1
