// What start-up and the tools need from the driver frameworks.
#pragma once

#include <optional>

#include "linux/types.h"

namespace drydock {

struct ptp_clock_event;
struct ptp_clock_info;

// Registers every bus and class, by way of the functions below.
void init_frameworks();

void init_clocks();
void init_dma_engine();
void init_gpio();
void init_hardware_random();
void init_hwmon();
void init_i2c();
void init_input();
void init_leds();
void init_nvmem();
void init_pin_control();
void init_ptp();
void init_pwm();
void init_rtc();
void init_spi();
void init_watchdogs();

// Stops the clocks that were left running and have found no user. For the end of boot.
void disable_unused_clocks();

// The driver's side of the clock ptpN, or null.
ptp_clock_info* find_ptp_clock(int index);
// Takes the oldest event that the clock has queued. False if there is none.
bool take_ptp_event(int index, struct ptp_clock_event& event);

}  // namespace drydock
