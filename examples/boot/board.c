#include "board.h"

#define UART1 0x02020000
#define UTXD  REGISTER(UART1 + 0x40)
#define UCR1  REGISTER(UART1 + 0x80)
#define UCR2  REGISTER(UART1 + 0x84)
#define UFCR  REGISTER(UART1 + 0x90)
#define USR2  REGISTER(UART1 + 0x98)
#define UBIR  REGISTER(UART1 + 0xa4)
#define UBMR  REGISTER(UART1 + 0xa8)
#define UTS   REGISTER(UART1 + 0xb4)

#define UCR1_UARTEN (1 << 0)
#define UCR2_SRST   (1 << 0) /* Low resets it. */
#define UCR2_RXEN   (1 << 1)
#define UCR2_TXEN   (1 << 2)
#define UCR2_WS	    (1 << 5) /* Eight bits. */
#define UCR2_IRTS   (1 << 14)
#define UFCR_DIV_1  (5 << 7)
#define USR2_TXDC   (1 << 3)
#define UTS_TXFULL  (1 << 4)

#define SNVS_LPCR  REGISTER(0x020cc038)
#define LPCR_DP_EN (1 << 5)
#define LPCR_TOP   (1 << 6)

void uart_init(void)
{
	UCR2 = UCR2_SRST | UCR2_RXEN | UCR2_TXEN | UCR2_WS | UCR2_IRTS;
	UFCR = UFCR_DIV_1;
	UBIR = 72 - 1; /* 80 MHz / 16 * 72 / 3125 is 115,200 baud. */
	UBMR = 3125 - 1;
	UCR1 = UCR1_UARTEN;
}

static void put(char character)
{
	while (UTS & UTS_TXFULL)
		;
	UTXD = character;
}

void print(const char *text)
{
	while (*text)
		put(*text++);
}

void print_hex(uint32_t value)
{
	print("0x");
	for (int shift = 28; shift >= 0; shift -= 4)
		put("0123456789abcdef"[value >> shift & 0xf]);
}

void flush(void)
{
	while (!(USR2 & USR2_TXDC))
		;
}

void power_off(void)
{
	flush();
	SNVS_LPCR |= LPCR_DP_EN | LPCR_TOP;
	for (;;)
		__asm__ volatile("wfi");
}
