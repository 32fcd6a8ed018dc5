/* Blinks the LED three times from a timer's interrupt, and sleeps in between. */
#include "board.h"

#define GPIO1_DR   REGISTER(0x0209c000)
#define GPIO1_GDIR REGISTER(0x0209c004)
#define LED	   (1 << 3)

#define GPT_CR	    REGISTER(0x02098000)
#define GPT_SR	    REGISTER(0x02098008)
#define GPT_IR	    REGISTER(0x0209800c)
#define GPT_OCR1    REGISTER(0x02098010)
#define GPT_EN	    (1 << 0)
#define GPT_32_KHZ  (4 << 6)
#define GPT_COMPARE (1 << 0)
#define GPT_IRQ	    (32 + 55)

#define GICD_CTLR	  REGISTER(0x00a01000)
#define GICD_ISENABLER(n) REGISTER(0x00a01100 + 4 * (n))
#define GICC_CTLR	  REGISTER(0x00a02000)
#define GICC_PMR	  REGISTER(0x00a02004)
#define GICC_IAR	  REGISTER(0x00a0200c)
#define GICC_EOIR	  REGISTER(0x00a02010)

static volatile int toggles;

void handle_irq(void)
{
	uint32_t irq = GICC_IAR;

	if (irq == GPT_IRQ) {
		GPT_SR = GPT_COMPARE; /* Or the interrupt would come again at once. */
		GPIO1_DR ^= LED;
		toggles++;
	}
	GICC_EOIR = irq;
}

int main(void)
{
	uart_init();
	GPIO1_GDIR |= LED;

	GICD_ISENABLER(GPT_IRQ / 32) = 1 << GPT_IRQ % 32;
	GICD_CTLR = 1;
	GICC_PMR = 0xff;
	GICC_CTLR = 1;

	GPT_OCR1 = 32768 / 2;
	GPT_IR = GPT_COMPARE;
	GPT_CR = GPT_32_KHZ | GPT_EN;

	/* WFI wakes even for a masked interrupt, so none can slip in between the test and the wait.
	 */
	while (toggles < 6) {
		__asm__ volatile("wfi; cpsie i; isb; cpsid i" ::: "memory");
		print(GPIO1_DR & LED ? "on\n" : "off\n");
	}
	return 0;
}
