/* Tries the modes, the exceptions and the MMU, and prints what it finds. It is built as ARM and as
 * Thumb. */
#include "board.h"

#define READ_CP15(name)                                                  \
	({                                                               \
		uint32_t value;                                          \
		__asm__ volatile("mrc p15, 0, %0, " name : "=r"(value)); \
		value;                                                   \
	})
#define WRITE_CP15(name, value) __asm__ volatile("mcr p15, 0, %0, " name ::"r"(value) : "memory")

#define TABLE	((volatile uint32_t *)0x80100000)
#define PAGES	((volatile uint32_t *)0x80104000)
#define SECTION 0xc02
#define ALIAS	0x40000000

/* Filled in by the handlers in vectors.S. */
volatile struct {
	uint32_t vector, cpsr, spsr, lr;
} taken;

void enter_user_mode(void (*function)(void));
uint32_t banked_r8_after_fiq_mode(void);

static void show(const char *name, uint32_t value)
{
	print(name);
	print(" ");
	print_hex(value);
	print("\n");
}

static void show_taken(const char *name)
{
	show(name, taken.vector << 16 | (taken.cpsr & 0xdf) << 8 | (taken.spsr & 0xdf));
}

static uint32_t store(uint32_t address)
{
	taken.vector = 0;

	__asm__ volatile("str %1, [%0], #4" : "+r"(address) : "r"(0x5a) : "memory");
	return address;
}

static void show_store(const char *name, uint32_t address)
{
	uint32_t moved = store(address) - address;

	show(name, taken.vector ? READ_CP15("c5, c0, 0") << 16 |
					  (READ_CP15("c6, c0, 0") == address) << 8 | moved :
				  moved);
}

static uint32_t double_it(uint32_t value)
{
	__asm__ volatile(
		".fpu neon; vmsr fpexc, %1; vmov s0, %0; vcvt.f32.u32 s0, s0; vadd.f32 s0, s0, s0;"
		"vcvt.u32.f32 s0, s0; vmov %0, s0"
		: "+r"(value)
		: "r"(1 << 30));
	return value;
}

static void exceptions(void)
{
	uint32_t here;

	__asm__ volatile("svc #0; 1: adr %0, 1b" : "=r"(here)::"lr", "memory");
	show_taken("svc");
	show("svc returns to the next instruction", taken.lr == here);
	__asm__ volatile("udf #0" ::: "memory");
	show_taken("undefined");
	show_store("store to nothing", 0x30000000);
	show_taken("abort");
	show("r8 across FIQ mode", banked_r8_after_fiq_mode());
}

/* Software interrupt 1 is left in group 0, which is FIQ, and 2 is put in group 1. */
static void interrupts(void)
{
	REGISTER(0x00a01080) = 1 << 2;
	REGISTER(0x00a01100) = 1 << 1 | 1 << 2;
	REGISTER(0x00a01000) = 3;
	REGISTER(0x00a02004) = 0xff;
	REGISTER(0x00a02000) = 0xb;
	for (int number = 1; number <= 2; number++) {
		taken.vector = 0;
		REGISTER(0x00a01f00) = 2 << 24 | number;
		show("masked", taken.vector);
		__asm__ volatile("cpsie if; isb; cpsid if" ::: "memory");
		show_taken("interrupt");
	}
}

static void as_user(void)
{
	__asm__ volatile("cpsie i; msr cpsr_c, %0" ::"r"(0x13) : "memory");
	store(ALIAS + 0x2000);
}

static int call_new_code(uint32_t at, uint32_t value)
{
	REGISTER(at) = 0xe3a00000 | value; /* mov r0, #value */
	REGISTER(at + 4) = 0xe12fff1e;	   /* bx lr */
	return ((int (*)(void))at)();
}

static void mmu(void)
{
	for (uint32_t i = 0; i < 4096; i++)
		TABLE[i] = i << 20 | SECTION;
	TABLE[0x400] = (uint32_t)PAGES | 1;
	TABLE[0x401] = 0;
	TABLE[0x402] = 0x80200000 | SECTION | 5 << 5; /* In a domain that allows nothing. */
	PAGES[0] = 0x80200000 | 0x32;
	PAGES[1] = 0x80200000 | 0x232; /* Read-only. */
	PAGES[2] = 0x80200000 | 0x12;  /* Privileged. */
	PAGES[3] = 0;
	WRITE_CP15("c2, c0, 0", TABLE);
	WRITE_CP15("c3, c0, 0", 1);
	WRITE_CP15("c1, c0, 0", READ_CP15("c1, c0, 0") | 1);

	show_store("mapped page", ALIAS + 8);
	show("seen through another mapping", REGISTER(0x80200008));
	show_store("read-only page", ALIAS + 0x1000);
	show_store("privileged page", ALIAS + 0x2000);
	show_store("no page", ALIAS + 0x3000);
	show_store("no section", ALIAS + 0x100000);
	show_store("closed domain", ALIAS + 0x200000);
	enter_user_mode(as_user);
	show("privileged page, from user mode", READ_CP15("c5, c0, 0"));
	show_taken("back by svc");

	show("new code", call_new_code(ALIAS, 1) << 4 | call_new_code(ALIAS, 2));
	call_new_code(0x80201000, 3);
	PAGES[0] = 0x80201000 | 0x32;
	WRITE_CP15("c8, c7, 0", 0);
	show("code after a remap", ((int (*)(void))ALIAS)());
}

int main(void)
{
	extern char test_vectors[];

	uart_init();
	WRITE_CP15("c12, c0, 0", test_vectors);
	show("MIDR", READ_CP15("c0, c0, 0"));
	show("twice, in floating point", double_it(21));
	exceptions();
	interrupts();
	mmu();
	return 0;
}
