// SPDX-License-Identifier: GPL-2.0-only
/* Says how far it has got, and turns the board off. There is nothing to change here. */

static volatile unsigned int *const uart = (void *)0x02020000;
static volatile unsigned int *const power_control = (void *)0x020cc038;

enum {
	UTXD = 0x40 / 4,
	UCR1 = 0x80 / 4,
	UCR2,
	UFCR = 0x90 / 4,
	USR2 = 0x98 / 4,
	UBIR = 0xa4 / 4,
	UBMR
};

static void print(const char *text)
{
	while (*text) {
		uart[UTXD] = *text++;
		while (!(uart[USR2] & 0x8)) /* TXDC: it has gone. */
			;
	}
}

static int add_one_in_handler(int number)
{
	register int argument __asm__("r0") = number;

	__asm__ volatile("svc #0" : "+r"(argument) : : "lr");
	return argument;
}

int main(void)
{
	unsigned int pc;

	/* Eight bits at 115,200 baud. */
	uart[UCR2] = 0x4027;
	uart[UFCR] = 0x0280;
	uart[UBIR] = 71;
	uart[UBMR] = 3124;
	uart[UCR1] = 1;

	/* Anywhere else, even the address of a string would be wrong. */
	__asm__("mov %0, pc" : "=r"(pc));
	if (pc >> 20 == 0x801) {
		print("relocated\n");
		if (add_one_in_handler(41) == 42)
			print("handled\n");
	}
	*power_control = 0x60;
	for (;;)
		__asm__ volatile("wfi");
}
