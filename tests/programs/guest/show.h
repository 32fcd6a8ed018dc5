/* Each program here prints the same on real Linux, on armhf and on arm64. */
#pragma once
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Prints an expression and its value, with errno's name if that is -1. */
#define SHOW(expression) show(#expression, (long long)(expression))

static inline void show(const char *what, long long value)
{
	dprintf(1, "%s = %lld%s%s\n", what, value, value == -1 ? " " : "",
		value == -1 ? strerrorname_np(errno) : "");
}

/* Gives the wait status of a child that runs the statements, less the bit for a core dump. */
#define IN_CHILD(...)                       \
	({                                  \
		int status = 0;             \
		pid_t child = fork();       \
		if (!child) {               \
			__VA_ARGS__;        \
			_exit(0);           \
		}                           \
		waitpid(child, &status, 0); \
		status & ~0x80;             \
	})
