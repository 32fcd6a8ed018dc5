/* How an ioctl's number packs its direction, the size of its argument, its type and its index. */
#pragma once

#ifdef __cplusplus
#include <sys/ioctl.h>
#else
#define _IOC_NONE  0U
#define _IOC_WRITE 1U
#define _IOC_READ  2U

#define _IOC(direction, type, index, size) \
	((unsigned int)((direction) << 30 | (size) << 16 | (type) << 8 | (index)))
#define _IO(type, index)	     _IOC(_IOC_NONE, type, index, 0)
#define _IOR(type, index, argument)  _IOC(_IOC_READ, type, index, sizeof(argument))
#define _IOW(type, index, argument)  _IOC(_IOC_WRITE, type, index, sizeof(argument))
#define _IOWR(type, index, argument) _IOC(_IOC_READ | _IOC_WRITE, type, index, sizeof(argument))

#define _IOC_DIR(command)  ((command) >> 30 & 0x3)
#define _IOC_SIZE(command) ((command) >> 16 & 0x3fff)
#define _IOC_TYPE(command) ((command) >> 8 & 0xff)
#define _IOC_NR(command)   ((command) & 0xff)
#endif
