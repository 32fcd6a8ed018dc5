/* 64-bit counters that a reader must not see half written. Here one store writes them whole. */
#pragma once
#include "linux/types.h"
API_BEGIN
struct u64_stats_sync {
	unsigned int writes;
};

typedef struct {
	u64 v;
} u64_stats_t;

static inline u64 u64_stats_read(const u64_stats_t *counter) { return counter->v; }
static inline void u64_stats_set(u64_stats_t *counter, u64 value) { counter->v = value; }
static inline void u64_stats_add(u64_stats_t *counter, unsigned long more) { counter->v += more; }
static inline void u64_stats_inc(u64_stats_t *counter) { counter->v++; }

static inline void u64_stats_init(struct u64_stats_sync *sync) { sync->writes = 0; }
static inline void u64_stats_update_begin(struct u64_stats_sync *sync) { sync->writes++; }
static inline void u64_stats_update_end(struct u64_stats_sync *sync) { sync->writes++; }

/* A reader goes round again while the second is true of what the first gave. */
static inline unsigned int u64_stats_fetch_begin(const struct u64_stats_sync *sync)
{
	return sync->writes;
}
static inline bool u64_stats_fetch_retry(const struct u64_stats_sync *sync, unsigned int start)
{
	return sync->writes != start;
}
API_END
