/*
 * Managed resources. What a driver takes with a devm_ function is released, newest first, when its
 * probe fails or after its remove() has returned.
 */
#pragma once

#include "linux/gfp.h"
#include "linux/overflow.h"
#include "linux/stdarg.h"

API_BEGIN
struct device;
struct mutex;

typedef void (*dr_release_t)(struct device *dev, void *res);
typedef int (*dr_match_t)(struct device *dev, void *res, void *match_data);

/* A zeroed record that @release will be given. Then either add it to a device or free it. */
void *devres_alloc(dr_release_t release, size_t size, gfp_t gfp);
void devres_add(struct device *dev, void *res);
void devres_free(void *res);

/* These pick the newest record that has @release and that @match, if given, accepts. */
void *devres_find(struct device *dev, dr_release_t release, dr_match_t match, void *match_data);
/* Frees it, with and without releasing it. -ENOENT if there is none. */
int devres_release(struct device *dev, dr_release_t release, dr_match_t match, void *match_data);
int devres_destroy(struct device *dev, dr_release_t release, dr_match_t match, void *match_data);

/* Has @action called at release. If that cannot be arranged, the _or_reset form calls it now. */
int devm_add_action(struct device *dev, void (*action)(void *data), void *data);
int devm_add_action_or_reset(struct device *dev, void (*action)(void *data), void *data);
/* Takes it back, with and without calling it. */
void devm_release_action(struct device *dev, void (*action)(void *data), void *data);
void devm_remove_action(struct device *dev, void (*action)(void *data), void *data);

int devm_mutex_init(struct device *dev, struct mutex *lock);

void *devm_kmalloc(struct device *dev, size_t size, gfp_t gfp);
void *devm_kmemdup(struct device *dev, const void *from, size_t size, gfp_t gfp);
char *devm_kstrdup(struct device *dev, const char *text, gfp_t gfp);
__printf(3, 4) char *devm_kasprintf(struct device *dev, gfp_t gfp, const char *fmt, ...);
#define devm_kstrdup_const devm_kstrdup
/* On failure the old memory is untouched. */
void *devm_krealloc(struct device *dev, void *memory, size_t size, gfp_t gfp);
#define devm_bitmap_zalloc(dev, bits, gfp) \
	((unsigned long *)devm_kcalloc(dev, BITS_TO_LONGS(bits), sizeof(long), gfp))
#define devm_bitmap_alloc devm_bitmap_zalloc
/* Frees one of those early. */
void devm_kfree(struct device *dev, const void *memory);

static inline void *devm_kzalloc(struct device *dev, size_t size, gfp_t gfp)
{
	return devm_kmalloc(dev, size, gfp | __GFP_ZERO);
}

static inline void *devm_kmalloc_array(struct device *dev, size_t count, size_t size, gfp_t gfp)
{
	return devm_kmalloc(dev, size_mul(count, size), gfp);
}

static inline void *devm_kcalloc(struct device *dev, size_t count, size_t size, gfp_t gfp)
{
	return devm_kzalloc(dev, size_mul(count, size), gfp);
}
API_END
