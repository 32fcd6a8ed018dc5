// What the parts of the LED class share.
#pragma once

#include <string>

#include "linux/leds.h"

namespace drydock {

inline LIST_HEAD(all_leds);

// A name for a LED_COLOR_ID_ value, or "".
const char* color_name(unsigned color);

void register_built_in_triggers();
// Gives the LED its `trigger` file, and its default trigger if that is registered.
void offer_triggers(led_classdev& led);

}  // namespace drydock
