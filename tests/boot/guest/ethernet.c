/* Asks who has 192.0.2.1 through the FEC, and prints the answer. */
#include "board.h"

#define FEC(offset) REGISTER(0x020b4000 + (offset))

struct descriptor {
	uint16_t length, control;
	uint32_t buffer;
};

#define TX ((volatile struct descriptor *)0x80000000)
#define RX ((volatile struct descriptor *)0x80000040)

static const uint8_t request[60]
	__attribute__((aligned(16))) = { 255, 255, 255, 255, 255, 255, 2, 0, 0, 0, 0,	2, 8, 6,
					 0,   1,   8,	0,   6,	  4,   0, 1, 2, 0, 0,	0, 0, 2,
					 192, 0,   2,	2,   0,	  0,   0, 0, 0, 0, 192, 0, 2, 1 };

static uint32_t read_phy(int number)
{
	FEC(0x004) = 1 << 23;
	FEC(0x040) = 0x60020000 | 1 << 23 | number << 18;
	while (!(FEC(0x004) & 1 << 23))
		;
	return FEC(0x040) & 0xffff;
}

int main(void)
{
	const volatile uint8_t *reply = (uint8_t *)0x80001000;

	uart_init();
	FEC(0x044) = 13 << 1;
	/* The timer ends each wait for the link, though its interrupt stays masked. */
	REGISTER(0x00a01108) = 1 << 23;
	REGISTER(0x00a01000) = REGISTER(0x00a02000) = 1;
	REGISTER(0x00a02004) = 0xff;
	REGISTER(0x02098010) = 32768 / 4;
	REGISTER(0x0209800c) = 1;
	REGISTER(0x02098000) = 4 << 6 | 1;
	while (!(read_phy(1) & 1 << 2)) {
		__asm__ volatile("wfi");
		REGISTER(0x02098008) = 1;
	}

	*TX = (struct descriptor){ sizeof(request), 0xac00, (uint32_t)request };
	*RX = (struct descriptor){ 0, 0xa000, (uint32_t)reply };
	FEC(0x084) = 1518 << 16 | 1 << 8 | 1 << 3 | 1 << 2; /* RMII, and every frame. */
	FEC(0x0c4) = 1 << 2;
	FEC(0x180) = (uint32_t)RX;
	FEC(0x184) = (uint32_t)TX;
	FEC(0x188) = 1536;
	FEC(0x024) = 1 << 8 | 1 << 1;
	FEC(0x010) = FEC(0x014) = 1 << 24;
	while (RX->control & 0x8000)
		;
	print("ARP operation ");
	print_hex(reply[21]);
	print(" from host ");
	print_hex(reply[31]);
	return 0;
}
