/* A file's poll() names the queues that its readiness depends on, and says what is ready now. */
#pragma once

#include "linux/fs.h"
#include "linux/uaccess.h"

#define EPOLLIN	    0x1U
#define EPOLLPRI    0x2U
#define EPOLLOUT    0x4U
#define EPOLLERR    0x8U
#define EPOLLHUP    0x10U
#define EPOLLNVAL   0x20U
#define EPOLLRDNORM 0x40U
#define EPOLLWRNORM 0x100U
#define EPOLLRDHUP  0x2000U

#ifndef __cplusplus
#define POLLIN	   EPOLLIN
#define POLLPRI	   EPOLLPRI
#define POLLOUT	   EPOLLOUT
#define POLLERR	   EPOLLERR
#define POLLHUP	   EPOLLHUP
#define POLLRDNORM EPOLLRDNORM
#define POLLWRNORM EPOLLWRNORM
#endif

API_BEGIN
typedef struct poll_table_struct {
	void (*_qproc)(struct file *file, wait_queue_head_t *queue,
		       struct poll_table_struct *table);
} poll_table;

/* Does not sleep. */
static inline void poll_wait(struct file *file, wait_queue_head_t *queue, poll_table *table)
{
	if (table && table->_qproc && queue)
		table->_qproc(file, queue, table);
}
API_END
