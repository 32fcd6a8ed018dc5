/* Words for a truth value. */
#pragma once

#define str_on_off(on)		      ((on) ? "on" : "off")
#define str_yes_no(yes)		      ((yes) ? "yes" : "no")
#define str_high_low(high)	      ((high) ? "high" : "low")
#define str_hi_lo(high)		      ((high) ? "hi" : "lo")
#define str_read_write(read)	      ((read) ? "read" : "write")
#define str_write_read(write)	      str_read_write(!(write))
#define str_enable_disable(enable)    ((enable) ? "enable" : "disable")
#define str_enabled_disabled(enabled) ((enabled) ? "enabled" : "disabled")
#define str_true_false(truth)	      ((truth) ? "true" : "false")
#define str_plural(count)	      ((count) == 1 ? "" : "s")
