/* Without CONFIG_ACPI, a bus is scanned. */
#pragma once

#include "linux/phy.h"

#define acpi_mdiobus_register(bus, fwnode) mdiobus_register(bus)
