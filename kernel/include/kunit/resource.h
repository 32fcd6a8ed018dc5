/* What a case owns. All of it is released when the case ends, last first. */
#pragma once
#include "kunit/test.h"

API_BEGIN
typedef void(kunit_action_t)(void *context);

/* -ENOMEM on failure, when the second has already called @action. */
int kunit_add_action(struct kunit *test, kunit_action_t *action, void *context);
int kunit_add_action_or_reset(struct kunit *test, kunit_action_t *action, void *context);
/* Cancels the latest such action, or runs it now. */
void kunit_remove_action(struct kunit *test, kunit_action_t *action, void *context);
void kunit_release_action(struct kunit *test, kunit_action_t *action, void *context);

struct kunit_resource;
typedef int (*kunit_resource_init_t)(struct kunit_resource *resource, void *context);
typedef void (*kunit_resource_free_t)(struct kunit_resource *resource);
typedef bool (*kunit_resource_match_t)(struct kunit *test, struct kunit_resource *resource,
				       void *wanted);

struct kunit_resource {
	void *data;
	const char *name;
	kunit_resource_free_t free; /* Called with the last reference. May be NULL. */
	struct kref refcount;
	struct list_head node;
	bool should_kfree;
};

/* @init sets resource->data. Without it, @data is taken as it is. A name that is in use gives
 * -EEXIST. */
int kunit_add_resource(struct kunit *test, kunit_resource_init_t init, kunit_resource_free_t free,
		       struct kunit_resource *resource, void *data);
int kunit_add_named_resource(struct kunit *test, kunit_resource_init_t init,
			     kunit_resource_free_t free, struct kunit_resource *resource,
			     const char *name, void *data);
/* These also allocate the resource. The first gives its data, the second a reference. NULL on
 * failure. */
void *kunit_alloc_resource(struct kunit *test, kunit_resource_init_t init,
			   kunit_resource_free_t free, gfp_t gfp, void *context);
struct kunit_resource *kunit_alloc_and_get_resource(struct kunit *test, kunit_resource_init_t init,
						    kunit_resource_free_t free, gfp_t gfp,
						    void *context);

/* The latest that matches, with a reference, or NULL. */
struct kunit_resource *kunit_find_resource(struct kunit *test, kunit_resource_match_t match,
					   void *wanted);
bool kunit_resource_name_match(struct kunit *test, struct kunit_resource *resource, void *name);
static inline void kunit_get_resource(struct kunit_resource *resource)
{
	kref_get(&resource->refcount);
}
void kunit_put_resource(struct kunit_resource *resource);

/* Drops the case's own reference. The second gives -ENOENT if none matches. */
void kunit_remove_resource(struct kunit *test, struct kunit_resource *resource);
int kunit_destroy_resource(struct kunit *test, kunit_resource_match_t match, void *wanted);
API_END

#define kunit_find_named_resource(test, name) \
	kunit_find_resource(test, kunit_resource_name_match, (void *)(name))
#define kunit_destroy_named_resource(test, name) \
	kunit_destroy_resource(test, kunit_resource_name_match, (void *)(name))

/* Defines an action that calls @function, whose one argument is of @type. */
#define KUNIT_DEFINE_ACTION_WRAPPER(action, function, type) \
	static void action(void *context) { function((type)context); }
