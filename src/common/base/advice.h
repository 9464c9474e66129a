/* Advice has to suit the system that gives it. Nothing can be installed on a card image. */
#pragma once

#include "base/util.h"

bool system_is_image(void);

/* What to do about a driver that is missing or at fault. */
const char *advice_on_drivers(const char *for_installed_system);
