/* Advice in messages has to suit the system. On an SD card image, for example, nothing can be
 * installed. */
#pragma once

#include "base/util.h"

bool system_is_image(void);

bool system_has_systemd(void);

/* What to do about a driver that is missing or at fault. */
const char *advice_on_drivers(const char *for_installed_system);
