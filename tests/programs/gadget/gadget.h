#pragma once

struct gadget_sum {
	unsigned long long total;
	unsigned int more;
};

#define GADGET_ADD     _IOWR('g', 1, struct gadget_sum)
#define GADGET_RING_IN _IO('g', 2) /* Makes it readable after that many milliseconds. */
#define GADGET_FAULTS  _IO('g', 3)
