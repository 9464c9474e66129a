/* Takes the updates at the top of a USB stick or of the KMSPIN drive. */
#pragma once

#include <stdbool.h>

bool updates_are_in(const char *folder);

/* The screen shows the progress and the result. An update may stay on the drive for ever, so there
 * the screen is silent about an update that the board has no more use for. */
void updates_deliver(const char *folder, bool is_stick);
