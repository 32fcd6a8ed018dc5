/* A PC's description of itself, without CONFIG_DMI: there is none, and nothing matches. */
#pragma once

#include "linux/mod_devicetable.h"

API_BEGIN
static inline int dmi_check_system(const struct dmi_system_id *table) { return 0; }
static inline const struct dmi_system_id *dmi_first_match(const struct dmi_system_id *table)
{
	return NULL;
}
static inline const char *dmi_get_system_info(int field) { return NULL; }
static inline bool dmi_match(enum dmi_field field, const char *text) { return false; }
static inline int dmi_name_in_vendors(const char *text) { return 0; }
API_END
