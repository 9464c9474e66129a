/* Touch screens, mice and keyboards through libinput, as they come and go. */
#pragma once

#include "base/gesture.h"
#include "base/look.h"

/* Returns NULL on a system without udev or libinput. Devices that the user may not open are left
 * out. */
struct devices *devices_create(gesture_fn *emit, void *context, bool with_keys);
void devices_destroy(struct devices *devices);

int devices_fd(const struct devices *devices); /* -1 for NULL */

/* screen is the display that a touch panel lies on. */
void devices_read(struct devices *devices, const struct viewport *screen);
