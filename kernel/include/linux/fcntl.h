/* The flags of open(), and the ways to seek. */
#pragma once

#ifdef __cplusplus
#include <fcntl.h>
#else
#define O_RDONLY   00
#define O_WRONLY   01
#define O_RDWR	   02
#define O_ACCMODE  03
#define O_CREAT	   0100
#define O_EXCL	   0200
#define O_TRUNC	   01000
#define O_APPEND   02000
#define O_NONBLOCK 04000
#define O_NDELAY   O_NONBLOCK

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#endif
