/* Limits on how long the CPU may take to wake. Without CONFIG_CPU_IDLE it never sleeps deeply. */
#pragma once

#include "linux/device.h"

#define PM_QOS_DEFAULT_VALUE (-1)

API_BEGIN
struct pm_qos_request {
	s32 value;
};

static inline void cpu_latency_qos_add_request(struct pm_qos_request *request, s32 us) {}
static inline void cpu_latency_qos_update_request(struct pm_qos_request *request, s32 us) {}
static inline void cpu_latency_qos_remove_request(struct pm_qos_request *request) {}
API_END
