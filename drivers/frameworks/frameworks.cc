#include "drivers/frameworks/frameworks.h"

namespace drydock {

void init_frameworks() {
  init_clocks();
  init_pin_control();
  init_dma_engine();
  init_gpio();
  init_hardware_random();
  init_hwmon();
  init_i2c();
  init_input();
  init_leds();
  init_nvmem();
  init_ptp();
  init_pwm();
  init_rtc();
  init_spi();
  init_watchdogs();
}

}  // namespace drydock
