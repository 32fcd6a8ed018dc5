/* Says hello, and shows where its code and its variables are. */
#include "board.h"

static volatile uint32_t initialised = 0x600dda7a; /* In .data. */
static volatile uint32_t zeroed;		   /* In .bss. */

static void show(const char *name, const volatile uint32_t *variable)
{
	print(name);
	print_hex((uint32_t)variable);
	print(" holds ");
	print_hex(*variable);
	print("\n");
}

int main(void)
{
	extern char _start[];

	uart_init();
	print("Hello from ");
	print_hex((uint32_t)_start);
	print("\n");
	show(".data at ", &initialised);
	show(".bss at ", &zeroed);
	return 0;
}
