/* The flags cell of a PWM specifier. */
#pragma once

#define PWM_POLARITY_INVERTED 1
