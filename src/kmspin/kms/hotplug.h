/* News of graphics devices and displays coming and going. */
#pragma once

#include <stdbool.h>

/* NULL where the kernel's events cannot be heard, as in some containers. */
struct hotplug *hotplug_create(void);
void hotplug_destroy(struct hotplug *hotplug);

/* When this is readable, call hotplug_drain() and probe again. */
int hotplug_fd(const struct hotplug *hotplug);

/* Returns whether there was news of any graphics device. */
bool hotplug_drain(struct hotplug *hotplug);
