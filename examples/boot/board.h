/* The little of the i.MX6UL that every example uses. */
#pragma once

#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))

void uart_init(void);
void print(const char *text);
void print_hex(uint32_t value);
/* Waits until the UART has sent everything. */
void flush(void);
_Noreturn void power_off(void);
