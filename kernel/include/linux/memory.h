/* Memory hotplug, of which there is none. Some devices' headers include this for what it brings. */
#pragma once

#include "linux/mutex.h"
