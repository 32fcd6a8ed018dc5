// The two devices that the kernel drives itself: the interrupt controller and the system timer.
#pragma once

#include <optional>

#include "kernel/core/costs.h"
#include "linux/types.h"

namespace drydock {

struct device_node;
struct of_phandle_args;

// Interrupt numbers are the GIC's own interrupt IDs.
inline constexpr unsigned kIrqCount = 160;

// These throw an InputError if the board lacks the device.
void init_gic();
void init_gpt(void (*on_alarm)());

std::optional<unsigned> gic_acknowledge();
void gic_end(unsigned irq);
void gic_set_masked(unsigned irq, bool masked);
// False for a trigger that the GIC cannot do.
bool gic_set_type(unsigned irq, unsigned type);
// The interrupt that a device-tree specifier names, or a negative errno.
int gic_translate(const of_phandle_args& specifier, unsigned& type);

// Has `on_alarm` called from an interrupt at `time`, or earlier if that is far off.
void gpt_set_alarm(Time time);

}  // namespace drydock
