/* The test program of gadget/gadget.c. */
#include "show.h"

#include <poll.h>

#include "../gadget/gadget.h"

static void wake(int signal)
{
}

int main(void)
{
	int fd = open("/dev/gadget", O_RDWR);
	struct gadget_sum sum = { 1ULL << 40, 2 };
	struct pollfd polled = { fd, POLLIN };
	char byte;

	SHOW(ioctl(fd, GADGET_ADD, &sum) + sum.total);
	SHOW(ioctl(fd, GADGET_ADD, NULL));
	SHOW(ioctl(fd, _IO('g', 99)));

	SHOW(poll(&polled, 1, 10));
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = wake }, NULL);
	ualarm(100000, 0);
	SHOW(read(fd, &byte, 1));
	SHOW(ioctl(fd, GADGET_RING_IN, 30));
	SHOW(poll(&polled, 1, -1) * 100 + polled.revents);

	volatile char *direct = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	volatile char *lazy = mmap(NULL, 8192, PROT_READ, MAP_SHARED, fd, 4096);

	SHOW(IN_CHILD(direct[0] = 42));
	SHOW(read(fd, &byte, 1) + byte);
	SHOW(ioctl(fd, GADGET_FAULTS));
	SHOW(lazy[0] + lazy[1]);
	SHOW(ioctl(fd, GADGET_FAULTS));
	SHOW(IN_CHILD(byte = lazy[4096]));
	return 0;
}
