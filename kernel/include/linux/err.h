/* Pointers that carry an error: the last 4095 addresses stand for the negative errno values. */
#pragma once

#include "linux/errno.h"
#include "linux/types.h"

#define MAX_ERRNO	    4095
#define IS_ERR_VALUE(value) unlikely((unsigned long)(value) >= -(unsigned long)MAX_ERRNO)

API_BEGIN
static inline void *ERR_PTR(long error) { return (void *)error; }
static inline long PTR_ERR(const void *ptr) { return (long)ptr; }
static inline bool IS_ERR(const void *ptr) { return IS_ERR_VALUE(ptr); }
static inline bool IS_ERR_OR_NULL(const void *ptr) { return !ptr || IS_ERR(ptr); }
static inline int PTR_ERR_OR_ZERO(const void *ptr) { return IS_ERR(ptr) ? (int)PTR_ERR(ptr) : 0; }

/* Passes an error on as a pointer of another type. */
static inline void *ERR_CAST(const void *ptr) { return (void *)ptr; }
API_END

#define IOMEM_ERR_PTR(error) ((void __iomem *)ERR_PTR(error))
