/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

const char *salutation(void);

/* Logs a greeting, and returns how many there have been. */
int greeter_greet(const char *whom);
