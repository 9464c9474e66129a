/* Takes the updates at the top of a USB stick or of the KMSPIN drive. */
#pragma once

#include <stdbool.h>

bool updates_are_in(const char *folder);

/* The screen shows the progress and the result, under that topic. An update may stay on the drive
 * for ever, so there the screen is silent about an update that the board has no use for. Returns
 * false if a stick cannot be read, and leaves it to the caller to say so. */
bool updates_deliver(const char *folder, const char *topic, bool is_stick);
