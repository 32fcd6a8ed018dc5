/* There is one CPU, in one node. */
#pragma once

#include "linux/percpu.h"
#include "linux/preempt.h"

#define numa_node_id()	   0
#define num_present_cpus() 1U
