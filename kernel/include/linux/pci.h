/* Without CONFIG_PCI there is no bus to declare; only what this header brings with it is here. */
#pragma once

#include "linux/dma-mapping.h"
#include "linux/interrupt.h"
#include "linux/io.h"

#define dev_is_pci(dev) false
