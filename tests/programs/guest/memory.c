#include "show.h"

#define PAGE 4096
#define RW   (PROT_READ | PROT_WRITE)

static char zeros[3 * PAGE];
static const char constant[] = "constant";
static char *guarded;
static volatile int faults, fault_code, fault_offset;

static char *map(int pages, int prot, int flags, int fd)
{
	return mmap(NULL, pages * PAGE, prot, flags | (fd < 0 ? MAP_ANONYMOUS : 0), fd, 0);
}

static long minor_faults(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_minflt;
}

static void demand_paging(void)
{
	char *own = map(64, RW, MAP_PRIVATE, -1), *shared = map(1, RW, MAP_SHARED, -1);
	unsigned char present[3];
	long before = minor_faults();

	for (int page = 0; page < 64; page += 2)
		((volatile char *)own)[page * PAGE] = 1;
	SHOW(minor_faults() - before);
	mincore(own, 3 * PAGE, present);
	SHOW(present[0] * 100 + present[1] * 10 + present[2]);
	SHOW(IN_CHILD(own[0] = 2; shared[0] = 3));
	SHOW(own[0] * 10 + shared[0]);
	SHOW(madvise(own, PAGE, MADV_DONTNEED) + own[0]);
	munmap(own + 3 * PAGE, PAGE);
	own = mremap(own, 3 * PAGE, 300 * PAGE, MREMAP_MAYMOVE);
	SHOW(own[2 * PAGE] + own[299 * PAGE] + zeros[sizeof(zeros) - 1]);
}

static void unguard(int signal, siginfo_t *info, void *context)
{
	faults++;
	fault_code = info->si_code;
	fault_offset = (char *)info->si_addr - guarded;
	mprotect(guarded, 2 * PAGE, RW);
}

/* Each access faults, and is then made again with its base register as it was. */
static void restarts(void)
{
	struct sigaction action = { .sa_sigaction = unguard, .sa_flags = SA_SIGINFO };
	char *at = guarded = map(2, PROT_NONE, MAP_PRIVATE, -1);

	sigaction(SIGSEGV, &action, NULL);
#ifdef __arm__
#define TWICE(arm, arm64) arm
#else
#define TWICE(arm, arm64) arm64
#endif
	__asm__ volatile(TWICE("str %1, [%0, #8]!", "str %w1, [%0, #8]!")
			 : "+r"(at)
			 : "r"(7)
			 : "memory");
	SHOW(at - guarded);
	mprotect(guarded, PAGE, PROT_READ);
	__asm__ volatile(TWICE("strh %1, [%0], #6", "strh %w1, [%0], #6")
			 : "+r"(at)
			 : "r"(9)
			 : "memory");
	SHOW(at - guarded);
	mprotect(guarded, PAGE, PROT_NONE);
	at += 2;
	__asm__ volatile(TWICE("vldmia %0!, {d0-d1}", "ldp d0, d1, [%0], #16")
			 : "+r"(at)
			 :
			 : "d0", "d1");
	SHOW(at - guarded);
	SHOW(faults * 1000 + fault_code * 100 + fault_offset);
	SHOW(guarded[8]);
	signal(SIGSEGV, SIG_DFL);
}

static void files(void)
{
	int fd = open("mapped", O_RDWR | O_CREAT, 0600);
	char byte;

	SHOW(ftruncate(fd, PAGE));
	char *shared = map(2, RW, MAP_SHARED, fd), *own = map(1, RW, MAP_PRIVATE, fd);

	shared[5] = 'a';
	SHOW(own[5]);
	own[5] = 'b';
	SHOW(pread(fd, &byte, 1, 5) + byte);
	SHOW(IN_CHILD(shared[PAGE] = 1));
	SHOW(read(fd, (char *)constant, 1));
	SHOW(mprotect(shared + 1, PAGE, RW));
}

static int run_new_code(int *code, int value)
{
	code[0] = TWICE(0xe3a00000 | value, 0x52800000 | value << 5);
	code[1] = TWICE(0xe12fff1e, 0xd65f03c0);
	__builtin___clear_cache((char *)code, (char *)(code + 2));
	return ((int (*)(void))code)();
}

static int recurse(volatile int depth)
{
	return depth < 0 ? 0 : recurse(depth + 1) + depth;
}

int main(void)
{
	int *code = (int *)map(1, RW | PROT_EXEC, MAP_PRIVATE, -1);

	demand_paging();
	restarts();
	files();
	SHOW(run_new_code(code, 1));
	SHOW(run_new_code(code, 2));
	SHOW(IN_CHILD(mprotect(code, PAGE, RW); ((int (*)(void))code)()));
	SHOW(IN_CHILD(*(volatile char *)constant = 0));
	SHOW(IN_CHILD(*(volatile int *)(long)fault_code = 0));
	SHOW(IN_CHILD(recurse(0)));
	return 0;
}
